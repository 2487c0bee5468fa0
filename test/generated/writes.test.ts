// A quick sample of what run.js does at length.
import { beforeAll, expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { project } from '../support/project.js';
import { runBatch } from './batch.js';
import { describeOutcome, FAULTS } from './faults.js';
import { generatePair } from './pairs.js';
import { startSite } from './site.js';

const SEED = 1;
const PAIRS = Array.from({ length: 30 }, (_, index) => generatePair(SEED, index));

let outcomes: Awaited<ReturnType<typeof runBatch>>;

beforeAll(async () => {
  const [site, dir, command] = [await startSite(), project(), new AbortController()];
  afterFile(site.close);
  afterFile(() => command.abort());
  outcomes = await runBatch(PAIRS, { site, dir, workers: 6, signal: command.signal });
});

test.each(Object.keys(FAULTS))('generated writes have no %s', (fault) => {
  expect(outcomes.filter(FAULTS[fault]).map(describeOutcome).join('\n')).toBe('');
});
