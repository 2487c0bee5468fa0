// Runs one flow on a healthy site, and then with each of its writes refused in each way.
import { CAUGHT, DONE, NAMED, ofHealthy, ofImpossible, ofRefused } from '../../test/apps/harness/outcomes.js';
import { oneTo } from '../peers/numbers.js';

// Such a flow can pass by a race, so once is too few, but each red run waits out a step's time.
const MOST_MUST_FAIL_RUNS = 5;

/** Yields each run as it ends, with its `kind`, `label` and `outcome`, and whether that is a miss. */
export async function* measure(trial, flow, { repeats, ways, only }) {
  const judged = (kind, label, run, outcome, right) => ({
    ...run,
    kind,
    label,
    outcome,
    isMiss: outcome !== right,
  });

  if (flow.mustFailOn) {
    if (only === 'healthy') return;
    for (const round of oneTo(Math.min(repeats, MOST_MUST_FAIL_RUNS))) {
      const run = await trial.run(flow.name);
      yield judged('impossible', `must fail ${round}`, run, ofImpossible(run, flow.mustFailOn), CAUGHT);
    }
    return;
  }

  // A flow's writes are learnt from its second run on: Node-RED saves its settings on its first visit only.
  const rounds = { healthy: repeats, refused: 2 }[only] ?? Math.max(repeats, 2);
  const writes = new Map();
  for (const round of oneTo(rounds)) {
    const run = await trial.run(flow.name);
    if (round > 1) for (const write of run.writes) writes.set(nameOf(write), write);
    yield judged('healthy', `healthy ${round}`, run, ofHealthy(run), DONE);
  }
  if (only === 'healthy') return;

  for (const [name, write] of writes) {
    if (flow.ignored.some((pattern) => matches(pattern, write))) continue;
    for (const way of ways) {
      const run = await trial.run(flow.name, { operation: write.operation, nth: write.nth, way });
      yield judged('refused', `${way} for ${name}`, run, ofRefused(run), NAMED);
    }
  }
}

const nameOf = ({ operation, nth }) => (nth > 1 ? `${operation} (${nth})` : operation);

function matches(pattern, { method, path }) {
  const source = pattern.replace(/[^\w/ *]/g, '\\$&').replaceAll('*', '.*');
  return [path, `${method} ${path}`].some((request) => new RegExp(`^${source}$`).test(request));
}
