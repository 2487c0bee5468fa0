// A program that stops the server when its own stdin closes, which happens even if the run is killed.

import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { SERVER_POLL_MS, SERVER_STOP_MS } from '../core/waits/run.js';
import { signalGroup } from './process-group.js';

const pid = Number(process.argv[2]);
await text(process.stdin).catch(() => {});
signalGroup(pid, 'SIGTERM');
const end = performance.now() + SERVER_STOP_MS;
while (performance.now() < end && signalGroup(pid, 0)) await delay(SERVER_POLL_MS);
signalGroup(pid, 'SIGKILL');
