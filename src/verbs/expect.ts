import { labelOf } from '../checks/evaluate.js';
import { VERIFY_FIELDS } from '../checks/verify.js';
import { checks, required } from '../core/shape.js';
import type { Position } from '../core/source.js';
import type { Check } from '../core/step.js';
import { defineStep } from '../steps/definition.js';
import { requireChecks } from '../steps/require-checks.js';

export const expect = defineStep({
  key: 'expect',
  example: 'expect: { see: Saved }',
  fields: { expect: required(checks, 'Checks that must hold at this point.') },
  effect: 'none',
  isReadOnly: true,
  allowsPageReuse: true,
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
