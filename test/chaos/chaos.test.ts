import { expect, test, vi } from 'vitest';
import { installRedis, startRedis } from '../batch/redis.js';
import { afterFile } from '../support/cleanup.js';
import { freePort } from '../support/index.js';
import { trial } from './trial.js';

vi.setConfig({ testTimeout: 300_000 });

test('through kills and mistakes, no row is ordered twice and each has one result', async () => {
  const { faults, kills } = await trial({ rows: 8, kills: 2, seed: 1 });
  expect(faults).toEqual([]);
  expect(kills).toBeGreaterThan(0);
});

test.skipIf(installRedis() && !process.env.CI)('the same holds on the queue', async () => {
  const redis = await startRedis(await freePort());
  afterFile(redis.stop);
  const { faults, kills } = await trial({ rows: 8, kills: 1, seed: 2, queue: redis.url });
  expect(faults).toEqual([]);
  expect(kills).toBeGreaterThan(0);
});
