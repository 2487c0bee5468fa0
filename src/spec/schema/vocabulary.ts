// Which verb a step's mapping names, and which checks a check's does. The schema and the reader agree by asking here.
import { CHECKS } from '../../checks/index.js';
import type { Syntax } from '../../core/definition.js';
import { checks, duration, flag, integer, optional, text } from '../../core/shape.js';
import type { SourceNode } from '../../core/spec-reader.js';
import { STEPS } from '../../verbs/index.js';

/** Read before the verb, so they do not see the data that it extracts. */
export const OPTIONS_BEFORE = {
  name: optional(text, 'What reports call this step.'),
  if: optional(checks, 'Runs the step only if these checks pass. They run once, after the page has settled.'),
  optional: optional(flag, 'The task goes on if this step fails.'),
  timeout: optional(duration, 'How long this step may take, in place of `limits.step`.'),
  retries: optional(integer(0), 'How many more times to try this step if it fails.'),
};

export const OPTIONS_AFTER = {
  expect: optional(checks, 'Checks that must pass after this step.'),
  verify: optional(
    text,
    'A claim about the page after this step, which the model must confirm with a quote.',
  ),
};

export const STEP_OPTIONS = { ...OPTIONS_BEFORE, ...OPTIONS_AFTER };

/** In the order that they claim a step: one that is also an option does so only when no other is there. */
export const VERBS: Syntax[] = [
  ...STEPS.filter(({ key }) => !(key in OPTIONS_AFTER)),
  ...Object.keys(OPTIONS_AFTER).map(verbNamed),
];

export const BARE_VERBS = VERBS.filter((verb) => verb.bare).map((verb) => verb.key);

/** A step that is plain words is a `do`. One word is more likely a mistyped verb, and `click:Save` a lost space. */
export const SENTENCE = /^(?![A-Za-z]+ ?[:：=])(?:\S+\s+\S|.*[\u3040-\u9fff\uac00-\ud7af])/;

const isSimple = (check: Syntax): boolean => Object.keys(check.fields).length === 1;

export const SIMPLE_CHECKS: Syntax[] = CHECKS.filter(isSimple);
export const CLAIM: Syntax = named(CHECKS, 'verify');
/** Checks that can share a mapping: those with no further keys, and a claim that uses none of its own. */
export const SHARING_CHECKS: Syntax[] = [...SIMPLE_CHECKS, CLAIM];
/** Checks whose mapping is theirs alone. */
export const COMPOUND_CHECKS: Syntax[] = CHECKS.filter((check) => !SHARING_CHECKS.includes(check));

export function verbNamed(key: string): Syntax {
  return named(STEPS, key);
}

export function namedIn(node: SourceNode, definitions: readonly Syntax[]): Syntax | undefined {
  return definitions.find(({ key }) => node.entries.has(key));
}

export function keysOf(definitions: readonly Syntax[]): string[] {
  return definitions.map(({ key }) => key);
}

function named(definitions: readonly Syntax[], key: string): Syntax {
  const found = definitions.find((definition) => definition.key === key);
  if (!found) throw new Error(`Nothing is registered as ${key}.`);
  return found;
}
