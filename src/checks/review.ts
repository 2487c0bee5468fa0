// The model's opinion of steps that no check of the spec's covers, from what they changed.
import { retryIfGone } from '../browser/page/errors.js';
import { describeWrites } from '../core/requests/messages.js';
import type { CheckResult } from '../core/results.js';
import { formatPosition, type Position } from '../core/source.js';
import type { CheckContext } from './definition.js';
import { changes, pageLines, refusedFields } from './evidence.js';
import { describeVerdict } from './verify.js';

const MAX_CHARACTERS = 3000;

/** How things stood before the steps. */
export interface Baseline {
  lines: string[];
  /** How many requests the log had. */
  requests: number;
}

export async function takeBaseline(context: Pick<CheckContext, 'browser' | 'deadline'>): Promise<Baseline> {
  return { lines: await pageLines(context), requests: context.browser.requests.entries.length };
}

/** Only a no fails: nobody asked for this check, so doubt is not enough. */
export async function review(
  steps: string[],
  before: Baseline,
  at: Position,
  context: Pick<CheckContext, 'browser' | 'deadline' | 'judge'>,
): Promise<CheckResult> {
  const { browser, deadline, judge } = context;
  await browser.tab.settler.beforeRead(deadline.within(deadline.left / 2));
  const [after, refused] = await retryIfGone(deadline, () =>
    Promise.all([pageLines(context), refusedFields(context)]),
  );
  const verdict = await judge.ask({
    kind: 'step',
    claim: steps.join(', then '),
    evidence: [
      ...changes(before.lines, after, MAX_CHARACTERS),
      ...(refused.length > 0 ? [{ label: 'Refused by the form', text: refused.join('\n') }] : []),
    ],
    writes: describeWrites(browser.requests, before.requests),
  });
  return {
    name: 'model review',
    status: verdict.answer === 'no' ? 'failed' : 'passed',
    expected: 'no sign that the step went wrong',
    actual: describeVerdict(verdict),
    at: formatPosition(at),
    source: at.source,
    judge: { reason: verdict.reason, quote: verdict.quote },
  };
}
