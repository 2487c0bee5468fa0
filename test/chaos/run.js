// Usage: node test/chaos/run.js [--rows 2000] [--kills 100] [--seed 1] [--queue]
import { parseArgs } from 'node:util';
import { startRedis } from '../batch/redis.js';
import { freePort } from '../support/free-port.js';
import { trial } from './trial.js';

const number = (fallback) => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({
  options: { rows: number(2000), kills: number(100), seed: number(1), queue: { type: 'boolean' } },
});
const [rows, kills, seed] = [values.rows, values.kills, values.seed].map(Number);

const redis = values.queue ? await startRedis(await freePort()) : undefined;
const seen = await trial({ rows, kills, seed, queue: redis?.url, log: console.log }).finally(() =>
  redis?.stop(),
);
console.log(seen.faults.length === 0 ? 'holds' : 'DOES NOT HOLD', seen);
if (seen.faults.length > 0) process.exitCode = 1;
