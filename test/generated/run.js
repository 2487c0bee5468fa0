// A large run of generated pairs, after `npm run build`:
//   node test/generated/run.js [--count 1000] [--seed N] [--only INDEX] [--workers N]
import { randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runBatch } from './batch.js';
import { describeOutcome, FAULTS } from './faults.js';
import { generatePair } from './pairs.js';
import { startSite } from './site.js';

const PAIRS_PER_BATCH = 100;

function readOptions() {
  const options = Object.fromEntries(
    ['count', 'seed', 'only', 'workers'].map((name) => [name, { type: 'string' }]),
  );
  const numbers = Object.entries(parseArgs({ options }).values).map(([name, text]) => {
    const least = name === 'count' || name === 'workers' ? 1 : 0;
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new Error(`--${name} takes a whole number from ${least}`);
    return [name, Number(text)];
  });
  return { count: 1000, seed: randomInt(1e9), workers: 6, ...Object.fromEntries(numbers) };
}

const { count, seed, only, workers } = readOptions();
const indexes = only === undefined ? [...Array(count).keys()] : [only];
const pairs = indexes.map((index) => generatePair(seed, index));
const root = mkdtempSync(join(tmpdir(), 'taskrun-generated-'));
console.log(`Seed ${seed}. Specs and reports are in ${root}, and stay there if anything goes wrong.`);

const site = await startSite();
const outcomes = [];
const found = (fault) => outcomes.filter(FAULTS[fault]);
const started = Date.now();
for (let first = 0; first < pairs.length; first += PAIRS_PER_BATCH) {
  const batch = pairs.slice(first, first + PAIRS_PER_BATCH);
  const done = await runBatch(batch, { site, workers, dir: join(root, `from-${batch[0].index}`) });
  outcomes.push(...done);
  // Printed as they come, so that a run which is cut short has still told what it found.
  for (const [fault, applies] of Object.entries(FAULTS)) {
    const faulty = done.filter(applies);
    if (faulty.length > 0) console.log(`\n${fault}:\n  ${faulty.map(describeOutcome).join('\n  ')}`);
  }
  const tally = Object.keys(FAULTS).map((fault) => `${fault} ${found(fault).length}`);
  const seconds = Math.round((Date.now() - started) / 1000);
  console.log(
    `\nSeed ${seed}, ${first + batch.length} of ${pairs.length} pairs, ${seconds} s: ${tally.join(', ')}`,
  );
}
await site.close();

if (Object.keys(FAULTS).every((fault) => found(fault).length === 0)) rmSync(root, { recursive: true });

const brokePromise = found('false passes').length > 0 || found('writes stored twice').length > 0;
process.exitCode = brokePromise || found('failed twins').length >= pairs.length / 100 ? 1 : 0;
