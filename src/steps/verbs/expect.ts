import { firstError, labelOf, makeChecks, readsPage } from '../../checks/evaluate.js';
import { VERIFY_FIELDS } from '../../checks/verify.js';
import { checks, required } from '../../core/shape.js';
import type { Check } from '../../core/spec.js';
import { defineStep, type StepContext } from '../definition.js';
import { partsIn } from '../popups/interest.js';

/** With no `accept`, the last step's checks decide the task. */
const endsTask = ({ spec, step }: StepContext) => spec.accept.length === 0 && spec.steps.at(-1) === step;

/** So do those of the last step that has any, in a loop or a sub-flow too, though other steps follow. */
function isLastCheck({ spec, step }: StepContext): boolean {
  const hasChecks = ({ verb, expect }: Record<string, unknown>) =>
    verb === 'expect' || verb === 'verify' || (verb !== undefined && expect !== undefined);
  return spec.accept.length === 0 && Object.is(partsIn(spec.steps).findLast(hasChecks), step);
}

/** Makes and reports the checks, and fails the step unless all of them hold. */
export async function requireChecks(
  wanted: Check[],
  context: StepContext,
  { thorough = false, isFinal = endsTask(context) } = {},
): Promise<void> {
  const { visit, deadline } = context;
  // What a page says while it is still at work, such as a hopeful "Saved", it may yet take back.
  const decides = isFinal || isLastCheck(context);
  let unanswered = decides ? await context.writesAnswered() : undefined;
  if (isFinal && readsPage(wanted)) unanswered ??= await visit.tab.settler.beforeVerdict(deadline);
  const made = await makeChecks(wanted, context, { thorough });
  context.record(made);
  // An error page may well show the words that were asked for.
  const trouble = readsPage(wanted) ? visit.tab.navigation.trouble({ allowRefusal: true }) : undefined;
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
