// One process at a time may write a run's folder.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { UsageError } from '../../core/errors.js';
import { isRecord } from '../../core/json.js';
import { errorCode, replaceFile, writing } from '../../report/disk.js';
import { readJson } from '../../report/read-json.js';

const OWNERS_FOLDER = 'owners';
const BEAT_MS = 5000;
const LOOK_MS = 200;
const SILENCE_MS = 30_000;

interface Owner {
  host: string;
  pid: number;
  /** It answers here for as long as it lives, even suspended. A process id may be reused, or be a zombie's. */
  socket: string;
  /** For other machines, which cannot reach the socket. 0 once it has let go. */
  seenAt: number;
}

export interface Claim {
  /** Who is writing the folder now. */
  holder?: string;
  /** Refuses if it has a holder, or has had one since the claim was made. Gives the way to let go. */
  take(): Promise<() => void>;
}

/** Owners are numbered, and only one process can make the next number's file. */
export async function claimOn(dir: string): Promise<Claim> {
  const folder = join(dir, OWNERS_FOLDER);
  const numbers = existsSync(folder) ? readdirSync(folder).map(Number).filter(Number.isInteger) : [];
  const last = Math.max(0, ...numbers);
  const holder = last > 0 ? await livingOwner(join(folder, String(last))) : undefined;
  return { holder, take: () => (holder ? Promise.reject(inUse(dir, holder)) : own(dir, last + 1)) };
}

async function own(dir: string, number: number): Promise<() => void> {
  const folder = join(dir, OWNERS_FOLDER);
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  const name = `taskrun-${randomBytes(8).toString('hex')}`;
  const socket =
    { win32: `\\\\.\\pipe\\${name}`, linux: `\0${name}` }[process.platform as string] ?? join(tmpdir(), name);
  const server = createServer((visitor) => visitor.destroy()).unref();
  await once(server.listen(socket), 'listening');
  const file = join(folder, String(number));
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
  const owner = await ownerIn(file);
  if (!owner || owner.seenAt === 0) return undefined;
  if (owner.host === hostname()) return (await answers(owner.socket)) ? `process ${owner.pid}` : undefined;
  return Date.now() - owner.seenAt < SILENCE_MS
    ? `a process on ${owner.host} within the last 30s`
    : undefined;
}

/** A file that cannot be read is being written or is damaged. A living owner writes it anew at its next beat. */
async function ownerIn(file: string): Promise<Owner | undefined> {
  const until = Math.min(statSync(file).mtimeMs, Date.now()) + BEAT_MS + LOOK_MS;
  for (; ; await delay(LOOK_MS)) {
    const owner = readJson(file);
    if (isRecord(owner) && typeof owner.socket === 'string') return owner as unknown as Owner;
    if (Date.now() > until) return undefined;
  }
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
