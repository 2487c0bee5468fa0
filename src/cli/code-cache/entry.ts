import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { MANIFEST } from '../../core/package.js';

/** An install of taskrun needs three for each version of Node. */
const MOST_ENTRIES = 18;
const CHECKSUM_BYTES = 4;

interface Compiled {
  /** What was compiled, in ASCII. */
  text: string;
  code: Buffer;
  /** The kinds of work that had run when the code was saved. */
  covers: string[];
}

/**
 * The compiled code of one file, stored as a checksum, a line of JSON, the text and V8's data.
 * V8 crashes on damaged data, and does not notice a changed file. The checksum covers both. No failure here is an error.
 */
export class CacheEntry {
  private readonly name: string;
  private readonly stamp: number;

  constructor(file: string) {
    const { size, mtimeMs } = statSync(file);
    this.name = `${basename(file)}-${crc32(file).toString(16)}-${process.versions.v8}-${process.arch}`;
    this.stamp = crc32(`${size} ${mtimeMs} ${MANIFEST.version}`);
  }

  read(): Compiled | undefined {
    try {
      const stored = readFileSync(join(privateFolder(), this.name));
      const content = stored.subarray(CHECKSUM_BYTES);
      if (stored.readUInt32LE() !== crc32(content, this.stamp)) return undefined;
      const textAt = content.indexOf('\n') + 1;
      const { covers, textLength } = JSON.parse(content.toString('utf8', 0, textAt));
      const codeAt = textAt + textLength;
      return { covers, text: content.toString('latin1', textAt, codeAt), code: content.subarray(codeAt) };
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

  private encode({ text, code, covers }: Compiled): Buffer {
    const header = Buffer.from(`${JSON.stringify({ covers, textLength: text.length })}\n`);
    const stored = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), header, Buffer.from(text, 'latin1'), code]);
    stored.writeUInt32LE(crc32(stored.subarray(CHECKSUM_BYTES), this.stamp));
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
