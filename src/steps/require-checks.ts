import type { CheckOutcome } from '../checks/evaluate.js';
import { firstError, readsPage, runChecks } from '../checks/evaluate.js';
import type { Check, Step } from '../core/step.js';
import type { StepContext } from './context.js';
import { stepsIn } from './spec-parts.js';

/** With no `accept`, the last step's checks decide the task. */
const endsTask = ({ spec, step }: StepContext) => spec.accept.length === 0 && spec.steps.at(-1) === step;

/** So do those of the last step that has any, in a loop or a sub-flow too, though other steps follow. */
function isLastCheck({ spec, step, task }: StepContext): boolean {
  const hasChecks = ({ verb, expect }: Step) => expect !== undefined || task.verbs.get(verb)?.checks;
  return spec.accept.length === 0 && stepsIn(spec.steps).findLast(hasChecks) === step;
}

/** Makes and reports the checks, and fails the step unless all of them hold. */
export async function requireChecks(
  wanted: Check[],
  context: StepContext,
  { thorough = false, isFinal = endsTask(context) } = {},
): Promise<void> {
  const { browser, deadline } = context;
  // What a page says while it is still at work, such as a hopeful "Saved", it may yet take back.
  const decides = isFinal || isLastCheck(context);
  let unanswered = decides ? await context.writesAnswered() : undefined;
  if (isFinal && readsPage(wanted)) unanswered ??= await browser.tab.settler.beforeVerdict(deadline);
  const made = await runChecks(wanted, context, { thorough });
  context.report.addChecks(made);
  const isSpecsOwn = ({ check, error }: CheckOutcome) => !error && check.at.file === context.spec.at.file;
  context.task.state.hasChecked ||= !context.step.planned && made.some(isSpecsOwn);
  // An error page may well show the words that were asked for.
  const trouble = readsPage(wanted) ? browser.tab.navigation.errorPage({ allowRefusal: true }) : undefined;
  const error = firstError(made) ?? trouble ?? unanswered;
  if (error) throw error;
}
