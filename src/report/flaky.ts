// Names the tasks whose repeats did not always end alike.
import { groupedBy } from '../core/group.js';
import { withoutRepeat } from '../core/repeats.js';
import type { RunSummary } from '../core/results.js';
import { counted, formatCount } from '../core/text.js';
import { combine, describeOutcomes } from './outcomes.js';
import { loggable } from './printable.js';
import { loadRun } from './stored-run.js';
import { taskTitle } from './wording.js';

const MAX_NAMED = 50;

/** From the stored results, which are masked, and include those from before a resume. */
export async function flakyLines(dir: string, { flaky }: RunSummary): Promise<string[]> {
  if (flaky === undefined) return [];
  if (flaky === 0) return ['No task ended differently from one repeat to another.'];
  const run = await loadRun(dir);
  const lines = [`${counted(flaky, 'task')} did not always end alike:`];
  for (const repeats of groupedBy(run.entries, ({ id }) => withoutRepeat(id)).values()) {
    const outcomes = repeats.map(({ outcome }) => outcome);
    if (outcomes.reduce(combine) !== 'flaky') continue;
    if (lines.length > MAX_NAMED) return [...lines, `  and ${formatCount(flaky - MAX_NAMED)} more`];
    for (const result of run.read(repeats.slice(0, 1))) {
      const title = taskTitle({ ...result, repeat: undefined });
      lines.push(loggable(`  ${title}  ${result.spec}: ${describeOutcomes(outcomes)}`));
    }
  }
  return lines;
}
