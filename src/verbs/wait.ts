import { type CheckOutcome, firstError, labelOf, readsPage, runChecks } from '../checks/evaluate.js';
import { TaskError } from '../core/errors.js';
import { byKey, byKind, checks, duration, required } from '../core/shape.js';
import type { Check } from '../core/step.js';
import { describeTarget } from '../core/target.js';
import { formatDuration } from '../core/values/duration.js';
import type { StepContext } from '../steps/context.js';
import { defineStep } from '../steps/definition.js';
import { type Completion, completion, waitForCompletion } from '../streaming/wait-for-completion.js';

async function waitUntil(conditions: Check[], context: StepContext): Promise<void> {
  let outcomes: CheckOutcome[];
  // Checks on the page retry by themselves. This loop asks the model again once the evidence has changed.
  do outcomes = await runChecks(conditions, context);
  while (
    firstError(outcomes)?.status === 'failed' &&
    readsPage(conditions) &&
    (await context.deadline.poll())
  );
  context.report.addChecks(outcomes);

  const error = firstError(outcomes);
  if (error?.code === 'CHECK_FAILED')
    throw new TaskError('TIMEOUT', `Waited ${context.deadline} for ${error.message}`, error.details);
  if (error) throw error;
  if (readsPage(conditions)) context.browser.tab.settler.noteWait();
}

export const wait = defineStep({
  key: 'wait',
  example: 'wait: { see: Report ready }',
  fields: {
    wait: required(
      byKind<number | Check[] | Completion>({
        scalar: duration,
        map: byKey(['complete', 'until', 'quiet'], completion, checks),
        list: checks,
      }),
      'Wait until checks hold, until a streamed answer is `complete`, or for a time such as 500ms.',
    ),
  },
  effect: 'none',
  isReadOnly: true,
  allowsPageReuse: true,
  waits: true,
  needsNoPage: ({ wait }) => typeof wait === 'number' || !('complete' in wait),
  label({ wait }) {
    if (typeof wait === 'number') return `wait ${formatDuration(wait)}`;
    return `wait ${'complete' in wait ? `complete ${describeTarget(wait.complete)}` : labelOf(wait)}`;
  },
  act({ wait }, context) {
    if (typeof wait === 'number') {
      // What is checked after a pause is meant to have lasted through it.
      context.browser.tab.watchingSince = Number.POSITIVE_INFINITY;
      return context.deadline.sleep(wait);
    }
    return 'complete' in wait ? waitForCompletion(wait, context) : waitUntil(wait, context);
  },
  plan: {
    help: 'wait until the words "text" appear',
    variants: { 'wait-gone': 'wait until the words "text" have gone' },
    text: 'words',
    args(_, text, { as, at }) {
      const kind = as ? 'notSee' : 'see';
      return { wait: [{ kind, args: { [kind]: text }, at }] };
    },
  },
});
