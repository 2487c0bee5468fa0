import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';

/** An install of taskrun needs three for each version of Node. */
const MOST_ENTRIES = 24;
const CHECKSUM_BYTES = 4;

interface Compiled {
  code: Buffer;
  /** The kinds of work that had run when the code was saved. */
  covers: string[];
}

/**
 * The compiled code of one file, stored as a checksum, a line of JSON and V8's data. V8 checks only the length
 * of the source, and crashes on damaged data, so the checksum is of both. No failure here is an error.
 */
export class CacheEntry {
  private readonly name: string;
  private readonly sourceChecksum: number;

  constructor(file: string, source: Buffer) {
    this.name = `${basename(file)}-${crc32(file).toString(16)}-${process.versions.v8}-${process.arch}`;
    this.sourceChecksum = crc32(source);
  }

  read(): Compiled | undefined {
    try {
      const stored = readFileSync(join(privateFolder(), this.name));
      const content = stored.subarray(CHECKSUM_BYTES);
      if (stored.readUInt32LE() !== crc32(content, this.sourceChecksum)) return undefined;
      const end = content.indexOf('\n');
      return { covers: JSON.parse(content.toString('utf8', 0, end)), code: content.subarray(end + 1) };
    } catch {
      return undefined;
    }
  }

  /** `compile` is slow, so it is called only once the folder has proved writable. */
  write(compile: () => Compiled): void {
    try {
      const folder = privateFolder();
      const temporary = join(folder, `${this.name}.${process.pid}`);
      writeFileSync(temporary, '', { mode: 0o600 });
      try {
        writeFileSync(temporary, this.encode(compile()));
        renameSync(temporary, join(folder, this.name));
      } finally {
        rmSync(temporary, { force: true });
      }
      removeOldest(folder);
    } catch {
      // The next start compiles the file again.
    }
  }

  private encode({ code, covers }: Compiled): Buffer {
    const stored = Buffer.concat([
      Buffer.alloc(CHECKSUM_BYTES),
      Buffer.from(`${JSON.stringify(covers)}\n`),
      code,
    ]);
    stored.writeUInt32LE(crc32(stored.subarray(CHECKSUM_BYTES), this.sourceChecksum));
    return stored;
  }
}

/** Throws if another user can write there, because what the folder holds is run. */
function privateFolder(): string {
  const folder = join(userCaches(), 'taskrun', 'code');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = statSync(folder);
  if (process.getuid && (uid !== process.getuid() || mode & 0o022))
    throw new Error(`${folder} is not private`);
  return folder;
}

function userCaches(): string {
  const { env, platform } = process;
  if (env.XDG_CACHE_HOME) return env.XDG_CACHE_HOME;
  if (platform === 'win32' && env.LOCALAPPDATA) return env.LOCALAPPDATA;
  return join(homedir(), platform === 'darwin' ? 'Library/Caches' : '.cache');
}

function removeOldest(folder: string): void {
  const newestFirst = readdirSync(folder)
    .map((name) => ({ path: join(folder, name), written: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.written - a.written);
  for (const { path } of newestFirst.slice(MOST_ENTRIES)) rmSync(path, { force: true });
}
