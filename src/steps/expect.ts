import { firstError, labelOf, makeChecks, readsPage } from '../checks/evaluate.js';
import { VERIFY_FIELDS } from '../checks/verify.js';
import { checks, required } from '../core/shape.js';
import type { Check } from '../core/spec.js';
import { defineStep, type StepContext } from './definition.js';

/** Makes and reports the checks, and fails the step unless all of them hold. */
export async function requireChecks(
  wanted: Check[],
  context: StepContext,
  options?: { thorough: boolean },
): Promise<void> {
  const made = await makeChecks(wanted, context, options);
  context.record(made);
  // An error page may well show the words that were asked for.
  const trouble = readsPage(wanted)
    ? context.visit.tab.navigation.trouble({ allowRefusal: true })
    : undefined;
  const error = firstError(made) ?? trouble;
  if (error) throw error;
}

export const expect = defineStep({
  key: 'expect',
  example: 'expect: { see: Saved }',
  fields: { expect: required(checks, 'Checks that must hold at this point.') },
  effect: 'none',
  label: (args) => `expect ${labelOf(args.expect)}`,
  act: (args, context) => requireChecks(args.expect, context),
});

export const verify = defineStep({
  key: 'verify',
  example: 'verify: The basket holds one teapot',
  fields: VERIFY_FIELDS,
  effect: 'none',
  label: (args) => `verify ${args.verify}`,
  act: (args, context) => requireChecks([{ kind: 'verify', args, at: context.step.at }], context),
});
