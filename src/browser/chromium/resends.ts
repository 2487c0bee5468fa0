// When a kept-alive connection drops before a response, Chromium sends the request again, even a POST. No switch
// stops that, and neither the page nor the DevTools protocol hears of it.

import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants, openSync, rmSync } from 'node:fs';
import { createServer, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Browser, Request } from 'playwright';
import type { LoggedRequest } from '../../core/requests/log.js';
import { isWrite } from '../../core/requests/read-or-write.js';
import {
  NET_LOG_MATCH_MS,
  NET_LOG_POLL_MS,
  NET_LOG_RESEND_BIAS_MS,
  NET_LOG_WAIT_MS,
} from '../../core/waits/browser.js';
import { declareSupport } from '../requests/network-support.js';
import { addressOf, NetLog, type Sending } from './net-log.js';

/** A start is compared across processes, so a difference in it says less than one in a duration. */
const START_WEIGHT = 0.1;

/** Of a request that has failed, only the start is known. */
interface Timing {
  startedAt: number;
  sentAfter?: number;
}

/** Starts a Chromium whose resends can be detected. `start` gets the command-line switches for that. */
export async function watchingResends(start: (args: string[]) => Promise<Browser>): Promise<Browser> {
  const log = new NetLog();
  const pipe = await openPipe((line) => log.read(line)).catch(() => undefined);
  // A system with no named pipes can still run tasks.
  if (!pipe) return start([]);
  try {
    const browser = await start([`--log-net-log=${pipe.path}`]);
    declareSupport(browser, { traceResend: (entry, request) => traceResend(entry, request, log) });
    return browser.once('disconnected', pipe.close);
  } catch (error) {
    pipe.close();
    throw error;
  }
}

/** The log is the whole browser's, and other tasks post to the same address. Only its times tell a request apart. */
function closest(sendings: Sending[], { startedAt, sentAfter }: Timing): Sending | undefined {
  const distance = ({ sentAfter: [least, most], ...each }: Sending) =>
    (Math.abs(each.startedAt - startedAt) - (each.wasResent ? NET_LOG_RESEND_BIAS_MS : 0)) * START_WEIGHT +
    (sentAfter === undefined ? 0 : Math.max(least - sentAfter, sentAfter - most, 0));
  const near = sendings.filter((each) => Math.abs(each.startedAt - startedAt) < NET_LOG_MATCH_MS);
  return near.sort((a, b) => distance(a) - distance(b))[0];
}

async function traceResend(entry: LoggedRequest, request: Request, log: NetLog): Promise<void> {
  const timing = log.hasBegun && isWrite(entry) && timingOf(entry, request);
  if (!timing) return;
  const address = addressOf(entry.url);
  const isAlike = (each: Sending) => each.method === entry.method && each.address === address;
  const find = () => closest(log.sendings.filter(isAlike), timing);
  const { sentAfter } = timing;
  const isBehind = () => sentAfter !== undefined && (find()?.sentAfter[1] ?? -1) < sentAfter;
  const until = performance.now() + NET_LOG_WAIT_MS;
  entry.isBeingTraced = true;
  while (isBehind() && performance.now() < until) await delay(NET_LOG_POLL_MS);
  entry.isBeingTraced = false;
  const sending = find();
  if (!sending) return;
  entry.wasResent = sending.wasResent;
  sending.onResent = () => {
    entry.wasResent = true;
  };
}

/** Undefined if the response came from a route or a service worker. */
function timingOf({ status, startedAt }: LoggedRequest, request: Request): Timing | undefined {
  if (status === undefined) return { startedAt };
  const { startTime, requestStart } = request.timing();
  if (requestStart < 0 || request.existingResponse()?.fromServiceWorker()) return undefined;
  return { startedAt: startTime, sentAfter: requestStart };
}

/** A named pipe: what is written to its path comes straight to this process, and never reaches a disk. */
async function openPipe(onLine: (line: string) => void): Promise<{ path: string; close(): void }> {
  const name = `taskrun-${randomUUID()}`;
  const read = (input: Socket) => {
    createInterface({ input: input.unref() })
      .on('line', onLine)
      .on('error', () => {});
  };
  if (process.platform === 'win32') {
    const path = `\\\\.\\pipe\\${name}`;
    const server = createServer(read).listen(path).unref();
    return { path, close: () => server.close() };
  }
  const path = join(tmpdir(), name);
  await promisify(execFile)('mkfifo', ['-m', '600', path]);
  // Held open for writing too, it does not end before its writer has come.
  const socket = new Socket({ fd: openSync(path, constants.O_RDWR | constants.O_NONBLOCK), writable: false });
  read(socket);
  const close = () => {
    process.off('exit', close);
    socket.destroy();
    rmSync(path, { force: true });
  };
  process.on('exit', close);
  return { path, close };
}
