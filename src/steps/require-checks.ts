import type { CheckOutcome } from '../checks/evaluate.js';
import { firstError, readsPage } from '../checks/evaluate.js';
import type { Check, Step } from '../core/step.js';
import type { StepContext } from './context.js';
import { stepsIn } from './spec-parts.js';

/** With no `accept`, the last step's checks decide the task. */
const endsTask = ({ spec, step }: StepContext) => spec.accept.length === 0 && spec.steps.at(-1) === step;

/** The last step that has checks also decides the task, even in a loop or sub-flow, or if other steps follow. */
function isLastCheck({ spec, step, task }: StepContext): boolean {
  const hasChecks = ({ verb, expect }: Step) => expect !== undefined || task.verbs.get(verb)?.checks;
  return spec.accept.length === 0 && stepsIn(spec.steps).findLast(hasChecks) === step;
}

/** Runs and reports the checks, and fails the step unless all of them hold. */
export async function requireChecks(
  checks: Check[],
  context: StepContext,
  { thorough = false, isFinal = endsTask(context) } = {},
): Promise<void> {
  const { browser, deadline } = context;
  // A page may show "Saved" before the response comes, and then take it back.
  const decides = isFinal || isLastCheck(context);
  let unanswered = decides ? await context.writesAnswered() : undefined;
  if (isFinal && readsPage(checks)) unanswered ??= await browser.tab.settler.beforeVerdict(deadline);
  const outcomes = await context.task.state.heldChecks.run(checks, context, { thorough });
  context.report.addChecks(outcomes);
  const isSpecsOwn = ({ check, error }: CheckOutcome) => !error && check.at.file === context.spec.at.file;
  context.task.state.hasChecked ||= !context.step.planned && outcomes.some(isSpecsOwn);
  // An error page may well show the words that were asked for.
  const errorPage = readsPage(checks) ? browser.tab.navigation.errorPage({ allowRefusal: true }) : undefined;
  const error = firstError(outcomes) ?? errorPage ?? unanswered;
  if (!error) return;
  if (!errorPage && !unanswered) error.details.onlyChecksOn = failedOn(outcomes, context);
  throw error;
}

function failedOn(outcomes: CheckOutcome[], { spec, step }: StepContext): 'data' | 'page' | undefined {
  const isOnData = !readsPage(outcomes.flatMap(({ check, error }) => (error ? check : [])));
  if (step.verb === 'accept') return isOnData ? 'data' : 'page';
  return isOnData && spec.steps.at(-1) === step ? 'data' : undefined;
}
