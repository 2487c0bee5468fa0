// The table of results, and the targets that they miss.
import { CAUGHT, DONE, FALSE_PASS, NAMED } from '../../test/apps/harness/outcomes.js';
import { median } from '../peers/numbers.js';

const MOST_FLOWS_THAT_IGNORE = 1;

const ofKind = (runs, kind) => runs.filter((run) => run.kind === kind);
const count = (runs, outcome) => runs.filter((run) => run.outcome === outcome).length;
const share = (runs, outcome) => (runs.length ? `${count(runs, outcome)} of ${runs.length}` : '');
const medianTime = (runs) =>
  runs.length ? Number(median(runs.map(({ seconds }) => seconds)).toFixed(1)) : '';

const COLUMNS = {
  'healthy: passed': ({ runs }) => share(ofKind(runs, 'healthy'), DONE),
  'median, s': ({ runs }) => medianTime(ofKind(runs, 'healthy')),
  'refused: red and named': ({ runs }) => share(ofKind(runs, 'refused'), NAMED),
  'must fail: red': ({ runs }) => share(ofKind(runs, 'impossible'), CAUGHT),
  'false passes': ({ runs }) => count(runs, FALSE_PASS),
  ignoreRequests: ({ ignored }) => ignored.join(', '),
};

/** For `console.table`. */
export function table(flows) {
  const total = { title: 'all', ignored: [], runs: flows.flatMap(({ runs }) => runs) };
  const cells = (flow) => Object.entries(COLUMNS).map(([name, cell]) => [name, cell(flow)]);
  return Object.fromEntries([...flows, total].map((flow) => [flow.title, Object.fromEntries(cells(flow))]));
}

export function misses(flows) {
  const lines = flows.flatMap(({ title, runs }) =>
    runs.filter(({ isMiss }) => isMiss).map(({ label, outcome }) => `${title}, ${label}: ${outcome}`),
  );
  const ignoring = flows.filter(({ ignored }) => ignored.length > 0).length;
  if (ignoring > MOST_FLOWS_THAT_IGNORE)
    lines.push(`${ignoring} flows use ignoreRequests, and at most ${MOST_FLOWS_THAT_IGNORE} may`);
  return lines;
}
