// 100 questions on the look-alike chat, with faults and kills: in one process, on a queue, and on a queue
// with a spec that is not repeatable.
// Usage: node bench/kills/run.js [plain] [queue] [once]
import { startRedis } from '../../test/batch/redis.js';
import { freePort } from '../../test/support/free-port.js';
import { trial } from './trial.js';

const COUNT = 100;

for (const mode of process.argv.length > 2 ? process.argv.slice(2) : ['plain', 'queue', 'once']) {
  const redis = mode === 'plain' ? undefined : await startRedis(await freePort());
  const options = { count: COUNT, kills: 3, queue: redis?.url, repeatable: mode !== 'once' };
  const seen = await trial(options).finally(() => redis?.stop());
  const holds =
    seen.resultLines === COUNT &&
    seen.questionsWithResult === COUNT &&
    seen.dataLines === seen.outcomes.passed &&
    seen.wrongAnswers === 0 &&
    (options.repeatable || seen.mostTimesAsked === 1);
  console.log(mode, holds ? 'holds' : 'DOES NOT HOLD', seen);
  if (!holds) process.exitCode = 1;
}
