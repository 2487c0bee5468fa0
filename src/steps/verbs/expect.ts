import { firstError, labelOf, makeChecks, readsPage } from '../../checks/evaluate.js';
import { VERIFY_FIELDS } from '../../checks/verify.js';
import { checks, required } from '../../core/shape.js';
import type { Check } from '../../core/spec.js';
import { defineStep, type StepContext } from '../definition.js';

/** With no `accept`, the last step's checks decide the task. */
const endsTask = ({ spec, step }: StepContext) => spec.accept.length === 0 && spec.steps.at(-1) === step;

/** Makes and reports the checks, and fails the step unless all of them hold. */
export async function requireChecks(
  wanted: Check[],
  context: StepContext,
  { thorough = false, isFinal = endsTask(context) } = {},
): Promise<void> {
  // What a page says while it is still at work, such as a hopeful "Saved", it may yet take back.
  const unanswered =
    isFinal && readsPage(wanted)
      ? await context.visit.tab.settler.beforeVerdict(context.deadline)
      : undefined;
  const made = await makeChecks(wanted, context, { thorough });
  context.record(made);
  // An error page may well show the words that were asked for.
  const trouble = readsPage(wanted)
    ? context.visit.tab.navigation.trouble({ allowRefusal: true })
    : undefined;
  const error = firstError(made) ?? trouble ?? unanswered;
  if (error) throw error;
}

export const expect = defineStep({
  key: 'expect',
  example: 'expect: { see: Saved }',
  fields: { expect: required(checks, 'Checks that must hold at this point.') },
  effect: 'none',
  harmless: true,
  label: (args) => `expect ${labelOf(args.expect)}`,
  act: (args, context) => requireChecks(args.expect, context),
});

export const verify = defineStep({
  key: 'verify',
  example: 'verify: The basket holds one teapot',
  fields: VERIFY_FIELDS,
  effect: 'none',
  harmless: true,
  label: (args) => `verify ${args.verify}`,
  act: (args, context) => requireChecks([{ kind: 'verify', args, at: context.step.at }], context),
});
