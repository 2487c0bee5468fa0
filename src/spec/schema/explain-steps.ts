// Messages for a step or a check that is not recognisable as one, or has a key too many.
import { CHECKS } from '../../checks/index.js';
import type { Syntax } from '../../core/definition.js';
import type { SourceNode } from '../../core/spec-reader.js';
import { code, listed, nearest, sentences, suggestion, yamlString } from '../wording.js';
import { findTypo } from '../yaml/common-mistakes.js';
import { CLAIM, keysOf, namedIn, STEP_OPTIONS, VERBS } from './vocabulary.js';

const VERB_KEYS = keysOf(VERBS);
const CHECK_KEYS = keysOf(CHECKS);
const OPTION_KEYS = Object.keys(STEP_OPTIONS);
const THE_VERBS = `The verbs are ${listed(VERB_KEYS, 'and')}.`;
const THE_CHECKS = `The checks are ${listed(CHECK_KEYS, 'and')}.`;
const PLAIN_WORDS = `Write a verb and its target, as in \`click: Sign in\`, or a sentence for the model to work out. ${THE_VERBS}`;

export function notAStep(node: SourceNode): string {
  if (node.kind === 'list')
    return 'A step is a verb and its value, not a list. Remove the extra dash or the brackets.';
  if (node.kind === 'scalar') return findTypo(node.text) ?? wordsAsStep(node.text);
  const keys = [...node.entries.keys()].filter((key) => !OPTION_KEYS.includes(key));
  const unknown = keys.find((key) => !ownersOf(key, VERBS).length);
  if (unknown !== undefined) return unknownVerb(unknown);
  return sentences(
    'This step has no verb.',
    node.entries.size > 0 && 'If it is part of the step above, remove its dash.',
    THE_VERBS,
  );
}

function wordsAsStep(words: string): string {
  const verb = VERBS.find(({ key }) => key === words);
  if (verb) return `${code(words)} needs a colon and a value. ${example(verb)}`;
  return /^\w+$/.test(words) && nearest(words, VERB_KEYS) ? unknownVerb(words) : PLAIN_WORDS;
}

function unknownVerb(key: string): string {
  if (CHECK_KEYS.includes(key)) {
    return sentences(
      `${code(key)} is a check, not a verb. Write ${code(`expect: { ${key}: … }`)}.`,
      key === 'url' && 'To open a page, write `goto`.',
    );
  }
  return `Unknown verb ${code(key)}. ${suggestion(key, VERB_KEYS, 'The verbs are')}`;
}

/** For a key that the step's verb does not take. */
export function extraKeyInStep(key: string, known: string[], step: SourceNode): string {
  const verb = namedIn(step, VERBS) as Syntax;
  if (VERB_KEYS.includes(key)) {
    const [first, second] = [...step.entries.keys()].filter((each) => each === key || each === verb.key);
    return `A step has one verb, but this has both ${code(first ?? '')} and ${code(second ?? '')}. Give each its own dash.`;
  }
  // With its verb misspelt, a step is taken for its `expect` or `verify`.
  const maybeVerb = OPTION_KEYS.includes(verb.key) && step.entries.keys().next().value === key;
  if (CHECK_KEYS.includes(key)) return `${code(key)} is a check. Put it under \`expect\`.`;
  if (step.entries.has(CLAIM.key) && Object.hasOwn(CLAIM.fields, key)) {
    return `Beside another verb, \`verify\` takes only its claim. Write ${code(`expect: { verify: …, ${key}: … }`)}.`;
  }
  if (maybeVerb && !nearest(key, known)) return unknownVerb(key);
  const others = known.filter((each) => each !== verb.key);
  return `${code(verb.key)} does not take ${code(key)}. ${suggestion(key, others, 'It takes')}`;
}

export function notACheck(node: SourceNode): string {
  if (node.kind === 'list') return 'A check is a mapping, not a list. Remove the extra dash or the brackets.';
  if (node.kind === 'scalar') {
    const words = yamlString(node.text);
    return (
      findTypo(node.text) ??
      `A check starts with its kind. Write ${code(`{ see: ${words} }`)} for text on the page, or ${code(`{ verify: ${words} }`)} for the model to judge.`
    );
  }
  const keys = [...node.entries.keys()];
  const unknown = keys.find((key) => !ownersOf(key, CHECKS).length);
  if (unknown !== undefined)
    return `Unknown check ${code(unknown)}. ${suggestion(unknown, CHECK_KEYS, 'The checks are')}`;
  const [first] = keys;
  if (first === undefined) return `This check is empty. ${THE_CHECKS}`;
  return `${code(first)} goes with ${listed(ownersOf(first, CHECKS).map(code), 'or')}. Add one, or remove the dash if this is part of the check above.`;
}

/** For a key that the check does not take. Undefined when it is just unknown. */
export function extraKeyInCheck(key: string, known: string[], check: SourceNode): string | undefined {
  const kind = known.find((each) => check.entries.has(each)) ?? '';
  if (CHECK_KEYS.includes(key)) {
    return `${code(kind)} and ${code(key)} are two checks. Write them as a list, each with its own dash.`;
  }
  const owners = ownersOf(key, CHECKS);
  if (!owners.length) return undefined;
  return `${code(kind)} does not take ${code(key)}, which goes with ${listed(owners.map(code), 'or')}.`;
}

/** For a key that was written inside a step's value, and is the step's own. */
export function whereItBelongs(key: string, { parents }: ErrorLocation): string | undefined {
  const step = parents.find((node, index) => parents[index + 1]?.kind === 'list' && namedIn(node, VERBS));
  const verb = step && namedIn(step, VERBS);
  if (!verb || key === 'name' || key === verb.key) return undefined;
  if (!OPTION_KEYS.includes(key) && !Object.hasOwn(verb.fields, key)) return undefined;
  return `${code(key)} belongs to the step. Put it on a line of its own, in the same column as ${code(verb.key)}.`;
}

export function usageOf(step: SourceNode): string | undefined {
  const verb = namedIn(step, VERBS);
  return verb && example(verb);
}

function example(verb: Syntax): string {
  return `Example: \`${verb.example}\``;
}

function ownersOf(key: string, definitions: readonly Syntax[]): string[] {
  return keysOf(definitions.filter(({ fields }) => Object.hasOwn(fields, key)));
}

/** The value that an error is about. */
export interface ErrorLocation {
  node: SourceNode;
  /** The nodes around it, innermost first. */
  parents: SourceNode[];
  /** The nearest key on the way to it. */
  key?: string;
}
