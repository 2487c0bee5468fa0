import { firstError, labelOf, type Made, makeChecks, readsPage } from '../checks/evaluate.js';
import { formatDuration } from '../core/duration.js';
import { TaskError } from '../core/errors.js';
import { byKind, checks, duration, required } from '../core/shape.js';
import type { Check } from '../core/spec.js';
import { defineStep, type StepContext } from './definition.js';

async function waitUntil(conditions: Check[], context: StepContext): Promise<void> {
  let made: Made[];
  // Checks on the page retry by themselves. This loop asks the model again once the evidence has changed.
  do made = await makeChecks(conditions, context);
  while (firstError(made)?.status === 'failed' && readsPage(conditions) && (await context.deadline.poll()));
  context.record(made);

  const error = firstError(made);
  if (error?.code === 'CHECK_FAILED')
    throw new TaskError('TIMEOUT', `Waited ${context.deadline} for ${error.message}`, error.details);
  if (error) throw error;
  if (readsPage(conditions)) context.visit.tab.settler.excuse();
}

export const wait = defineStep({
  key: 'wait',
  example: 'wait: { see: Report ready }',
  fields: {
    wait: required(
      byKind<number | Check[]>({ scalar: duration, map: checks, list: checks }),
      'Wait until checks hold, or for a time such as 500ms.',
    ),
  },
  effect: 'none',
  label: (args) => `wait ${typeof args.wait === 'number' ? formatDuration(args.wait) : labelOf(args.wait)}`,
  act: (args, context) =>
    typeof args.wait === 'number' ? context.deadline.sleep(args.wait) : waitUntil(args.wait, context),
});
