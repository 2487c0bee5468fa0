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
import { OWNER_HEARTBEAT_MS, OWNER_POLL_MS, OWNER_TIMEOUT_MS } from '../../core/waits/run.js';
import { errorCode, replaceFile, withWriteErrors } from '../../report/disk.js';
import { readJson } from '../../report/read-json.js';

const OWNERS_FOLDER = 'owners';

interface Owner {
  host: string;
  pid: number;
  /** Accepts connections while the process lives, even suspended. A pid may be reused, or be a zombie's. */
  socket: string;
  /** For other machines, which cannot reach the socket. 0 after the folder is released. */
  seenAt: number;
}

export interface Claim {
  /** Who is writing the folder now. */
  holder?: string;
  /** Refuses if it has a holder, or has had one since the claim was made. Returns the function that releases it. */
  take(): Promise<() => void>;
}

/** Owners are numbered, and only one process can make the next number's file. */
export async function claimOn(dir: string): Promise<Claim> {
  const folder = join(dir, OWNERS_FOLDER);
  const numbers = existsSync(folder) ? readdirSync(folder).map(Number).filter(Number.isInteger) : [];
  const last = Math.max(0, ...numbers);
  const holder = last > 0 ? await liveOwner(join(folder, String(last))) : undefined;
  return { holder, take: () => (holder ? Promise.reject(inUse(dir, holder)) : own(dir, last + 1)) };
}

async function own(dir: string, number: number): Promise<() => void> {
  const folder = join(dir, OWNERS_FOLDER);
  withWriteErrors(folder, () => mkdirSync(folder, { recursive: true }));
  const name = `taskrun-${randomBytes(8).toString('hex')}`;
  const socket =
    { win32: `\\\\.\\pipe\\${name}`, linux: `\0${name}` }[process.platform as string] ?? join(tmpdir(), name);
  const server = createServer((client) => client.destroy()).unref();
  await once(server.listen(socket), 'listening');
  const file = join(folder, String(number));
  const ownerJson = (seenAt: number) =>
    JSON.stringify({ host: hostname(), pid: process.pid, socket, seenAt } satisfies Owner);
  try {
    writeFileSync(file, ownerJson(Date.now()), { flag: 'wx' });
  } catch (error) {
    server.close();
    throw errorCode(error) === 'EEXIST' ? inUse(dir, 'another process') : error;
  }
  const renew = (seenAt: number) => {
    try {
      replaceFile(file, [ownerJson(seenAt)]);
    } catch {
      // If the disk is full, writing the next result reports that.
    }
  };
  const heartbeat = setInterval(() => renew(Date.now()), OWNER_HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    renew(0);
    server.close();
  };
}

async function liveOwner(file: string): Promise<string | undefined> {
  const owner = await ownerIn(file);
  if (!owner || owner.seenAt === 0) return undefined;
  if (owner.host === hostname())
    return (await isListening(owner.socket)) ? `process ${owner.pid}` : undefined;
  return Date.now() - owner.seenAt < OWNER_TIMEOUT_MS
    ? `a process on ${owner.host} within the last 30s`
    : undefined;
}

/** An unreadable file is half written or damaged. A live owner rewrites it at its next heartbeat. */
async function ownerIn(file: string): Promise<Owner | undefined> {
  const until = Math.min(statSync(file).mtimeMs, Date.now()) + OWNER_HEARTBEAT_MS + OWNER_POLL_MS;
  for (; ; await delay(OWNER_POLL_MS)) {
    const owner = readJson(file);
    if (isRecord(owner) && typeof owner.socket === 'string') return owner as unknown as Owner;
    if (Date.now() > until) return undefined;
  }
}

async function isListening(socket: string): Promise<boolean> {
  const client = connect(socket);
  try {
    await once(client, 'connect');
    return true;
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT'].includes(errorCode(error) ?? '');
  } finally {
    client.destroy();
  }
}

function inUse(dir: string, holder: string): UsageError {
  return new UsageError(`The run in ${dir} is in use by ${holder}. Let it end, or stop it, and try again.`);
}
