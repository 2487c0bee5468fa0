import { goalCheck } from '../checks/verify.js';
import { TaskError } from '../core/errors.js';
import type { Check } from '../core/step.js';
import type { StepContext } from '../steps/context.js';
import type { Action } from '../steps/definition.js';
import { requireChecks } from '../steps/require-checks.js';

/** With no criteria the goal is judged, unless there is no model and the steps have checked their own work. */
function criteriaOf({ spec, judge, task }: StepContext): Check[] {
  if (spec.accept.length > 0) return spec.accept;
  return spec.goal && (judge.hasModel || !task.state.hasChecked) ? [goalCheck(spec.goal)] : [];
}

/** The last state of every machine. No spec writes it as a step. */
export const accept: Action<unknown> = {
  effect: 'none',
  isReadOnly: true,
  allowsPageReuse: true,
  readsPage: true,
  waits: true,
  label: () => 'accept',
  async act(_args, context) {
    const criteria = criteriaOf(context);
    if (criteria.length === 0 && !context.task.state.hasChecked) {
      throw new TaskError(
        'CHECK_ERROR',
        'Every step with a check was skipped, so nothing shows that the job was done. Add "accept".',
      );
    }
    await requireChecks(criteria, context, { thorough: true, isFinal: true });
  },
};
