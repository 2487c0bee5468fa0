// One process at a time may write a run's folder.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { errorCode, replaceFile, writing } from '../../report/disk.js';

const OWNERS_FOLDER = 'owners';
const BEAT_MS = 5000;
const SILENCE_MS = 30_000;

interface Owner {
  host: string;
  pid: number;
  /** It answers here for as long as it lives, even suspended. A process id may be reused, or be a zombie's. */
  socket: string;
  /** For other machines, which cannot reach the socket. 0 once it has let go. */
  seenAt: number;
}

/** Owners are numbered, and only one process can make the next number's file. Gives the way to let go. */
export async function ownRun(dir: string): Promise<() => void> {
  const folder = join(dir, OWNERS_FOLDER);
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  const last = Math.max(0, ...readdirSync(folder).map(Number).filter(Number.isInteger));
  const holder = last > 0 && (await livingOwner(join(folder, String(last))));
  if (holder) throw inUse(dir, holder);

  const name = `taskrun-${randomBytes(8).toString('hex')}`;
  const socket =
    { win32: `\\\\.\\pipe\\${name}`, linux: `\0${name}` }[process.platform as string] ?? join(tmpdir(), name);
  const server = createServer((visitor) => visitor.destroy()).unref();
  await once(server.listen(socket), 'listening');
  const file = join(folder, String(last + 1));
  const note = (seenAt: number) =>
    JSON.stringify({ host: hostname(), pid: process.pid, socket, seenAt } satisfies Owner);
  try {
    writeFileSync(file, note(Date.now()), { flag: 'wx' });
  } catch (error) {
    server.close();
    throw errorCode(error) === 'EEXIST' ? inUse(dir, 'another process') : error;
  }
  const renew = (seenAt: number) => {
    try {
      replaceFile(file, [note(seenAt)]);
    } catch {
      // The run meets the same full disk with its next result, and says so.
    }
  };
  const beat = setInterval(() => renew(Date.now()), BEAT_MS).unref();
  return () => {
    clearInterval(beat);
    renew(0);
    server.close();
  };
}

async function livingOwner(file: string): Promise<string | undefined> {
  let owner: Owner;
  try {
    owner = JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    // It is being written at this moment, or its writer was killed at that one.
    return Date.now() - statSync(file).mtimeMs < BEAT_MS ? 'another process' : undefined;
  }
  if (owner.seenAt === 0) return undefined;
  if (owner.host === hostname()) return (await answers(owner.socket)) ? `process ${owner.pid}` : undefined;
  return Date.now() - owner.seenAt < SILENCE_MS
    ? `a process on ${owner.host} within the last 30s`
    : undefined;
}

async function answers(socket: string): Promise<boolean> {
  const visitor = connect(socket);
  try {
    await once(visitor, 'connect');
    return true;
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT'].includes(errorCode(error) ?? '');
  } finally {
    visitor.destroy();
  }
}

function inUse(dir: string, holder: string): UsageError {
  return new UsageError(`The run in ${dir} is in use by ${holder}. Let it end, or stop it, and try again.`);
}
