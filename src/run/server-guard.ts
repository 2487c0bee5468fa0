// A program that ends a server's processes once its own input closes, which happens however the run dies.
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { GRACE_MS, signalGroup } from './process-group.js';

const POLL_MS = 50;

const pid = Number(process.argv[2]);
await text(process.stdin).catch(() => {});
signalGroup(pid, 'SIGTERM');
const end = performance.now() + GRACE_MS;
while (performance.now() < end && signalGroup(pid, 0)) await delay(POLL_MS);
signalGroup(pid, 'SIGKILL');
