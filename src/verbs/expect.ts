import { labelOf } from '../checks/evaluate.js';
import { goalCheck, VERIFY_FIELDS } from '../checks/verify.js';
import { TaskError } from '../core/errors.js';
import { checks, required } from '../core/shape.js';
import type { Position } from '../core/source.js';
import type { Check } from '../core/step.js';
import type { StepContext } from '../steps/context.js';
import type { Action } from '../steps/definition.js';
import { defineStep } from '../steps/definition.js';
import { requireChecks } from '../steps/require-checks.js';

export const expect = defineStep({
  key: 'expect',
  example: 'expect: { see: Saved }',
  fields: { expect: required(checks, 'Checks that must hold at this point.') },
  effect: 'none',
  isReadOnly: true,
  allowsPageReuse: true,
  needsNoPage: () => true,
  waits: true,
  checks: (args) => args.expect,
  label: (args) => `expect ${labelOf(args.expect)}`,
  act: (args, context) => requireChecks(args.expect, context),
});

const claimOf = (args: unknown, at: Position): Check[] => [{ kind: 'verify', args, at }];

export const verify = defineStep({
  key: 'verify',
  example: 'verify: The basket holds one teapot',
  fields: VERIFY_FIELDS,
  effect: 'none',
  isReadOnly: true,
  allowsPageReuse: true,
  readsPage: true,
  waits: true,
  checks: claimOf,
  label: (args) => `verify ${args.verify}`,
  act: (args, context) => requireChecks(claimOf(args, context.step.at), context),
});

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
  needsNoPage: () => true,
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
