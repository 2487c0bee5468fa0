// Turns ajv's errors into messages that say what to write.

import type { ErrorObject } from 'ajv';
import type { JsonObject } from '../../core/json.js';
import type { SourceNode } from '../../core/spec-reader.js';
import { childOf } from '../nodes.js';
import { code, listed, nearest, sentences, suggestion } from '../wording.js';
import { findTypo, quoteIt } from '../yaml/common-mistakes.js';
import type { NodeProblem } from '../yaml/tree.js';
import type { ErrorLocation } from './explain-steps.js';
import {
  extraKeyInCheck,
  extraKeyInStep,
  notACheck,
  notAStep,
  usageOf,
  whereItBelongs,
} from './explain-steps.js';
import { CHECK_TITLE, STEP_TITLE } from './json-schema.js';

const NAME_OF_TYPE: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: '`true` or `false`',
  array: 'a list',
  object: 'a mapping (`key: value`)',
};

/** Nodes in `misread` already have a message, so their schema errors are skipped. */
export function explainErrors(
  errors: ErrorObject[],
  root: SourceNode,
  misread: NodeProblem[],
): NodeProblem[] {
  const explained = new Set(misread.map(({ node }) => node.at));
  const otherForms = keysOfOtherForms(errors);
  return errors.flatMap((error) => {
    if (error.keyword === 'if') return [];
    const location = locationOf(root, error);
    if (error.keyword === 'additionalProperties')
      return unknownKey(error, location, otherForms.get(error.instancePath));
    const { node } = location;
    const message = explained.has(node.at) ? undefined : explain(error, location);
    return message === undefined ? [] : { node, at: node.at, message };
  });
}

/** By path, the keys that would have had the mapping there read in another form. */
function keysOfOtherForms(errors: ErrorObject[]): Map<string, string[]> {
  const keys = new Map<string, string[]>();
  for (const { keyword, params, instancePath, parentSchema } of errors) {
    if (keyword !== 'if' || params.failingKeyword !== 'else') continue;
    const offered = Object.keys(parentSchema?.properties ?? {});
    keys.set(instancePath, [...(keys.get(instancePath) ?? []), ...offered]);
  }
  return keys;
}

function locationOf(root: SourceNode, { instancePath }: ErrorObject): ErrorLocation {
  let location: ErrorLocation = { node: root, parents: [] };
  for (const escaped of instancePath.split('/').slice(1)) {
    const segment = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    const { node, parents, key } = location;
    location = {
      node: childOf(node, segment) as SourceNode,
      parents: [node, ...parents],
      key: node.kind === 'map' ? segment : key,
    };
  }
  return location;
}

/** Undefined when another error says it better. */
function explain(error: ErrorObject, location: ErrorLocation): string | undefined {
  const schema = error.parentSchema as JsonObject;
  if (error.keyword === 'required') return missingKey(error.params.missingProperty, schema, location);
  if (schema.title === STEP_TITLE) return notAStep(location.node);
  if (schema.title === CHECK_TITLE) return notACheck(location.node);
  return wrongValue(error, schema, location);
}

function propertiesOf(schema: JsonObject): Record<string, JsonObject> {
  return (schema.properties ?? {}) as Record<string, JsonObject>;
}

function unknownKey(error: ErrorObject, location: ErrorLocation, otherForms: string[] = []): NodeProblem {
  const key: string = error.params.additionalProperty;
  const schema = error.parentSchema as JsonObject;
  const node = location.node.entries.get(key) as SourceNode;
  const known = Object.keys(propertiesOf(schema));
  const particular =
    (schema.title === STEP_TITLE && extraKeyInStep(key, known, location.node)) ||
    (schema.title === CHECK_TITLE && extraKeyInCheck(key, known, location.node)) ||
    whereItBelongs(key, location);
  const offered = [...new Set([...otherForms, ...known])];
  const message = particular || `Unknown key ${code(key)}. ${suggestion(key, offered, 'The keys here are')}`;
  return { node, at: node.keyAt ?? node.at, message };
}

function missingKey(missing: string, schema: JsonObject, { node, key }: ErrorLocation): string | undefined {
  const properties = propertiesOf(schema);
  const known = Object.keys(properties);
  const misspelt = [...node.entries.keys()].some(
    (typed) => !known.includes(typed) && nearest(typed, known) === missing,
  );
  if (misspelt) return undefined;
  const isStepOrCheck = schema.title === STEP_TITLE || schema.title === CHECK_TITLE;
  const owner = isStepOrCheck ? known.find((each) => node.entries.has(each)) : key;
  return sentences(
    `${owner ? code(owner) : 'This'} needs ${code(missing)}.`,
    properties[missing]?.description as string | undefined,
    schema.title === STEP_TITLE && usageOf(node),
  );
}

function wrongValue({ keyword, params }: ErrorObject, schema: JsonObject, location: ErrorLocation): string {
  const { node, key } = location;
  const subject = key === undefined ? 'This file' : code(key);
  if (schema.title) return `${subject} takes ${schema.title}${instead(node)}.`;
  switch (keyword) {
    case 'type':
      return wrongType(subject, [params.type].flat(), location);
    case 'enum': {
      const allowed: string[] = params.allowedValues.map(String);
      const near = nearest(node.text, allowed);
      return sentences(
        `${subject} takes ${listed(allowed, 'or')}${instead(node)}.`,
        near && suggestion(node.text, allowed, ''),
      );
    }
    case 'const':
      return `${subject} can only be ${code(String(params.allowedValue))}.`;
    case 'minimum':
      return `${subject} must be at least ${params.limit}.`;
    case 'maximum':
      return `${subject} must be at most ${params.limit}.`;
    case 'minLength':
    case 'minItems':
    case 'minProperties':
      return `${subject} is empty. Give it a value, or remove it.`;
    default:
      return sentences(`${subject} cannot take this value.`, schema.description as string | undefined);
  }
}

function wrongType(subject: string, types: string[], { node, parents }: ErrorLocation): string {
  const takesText = types.includes('string');
  if (takesText && node.value === null)
    return `YAML reads ${code(node.text)} as nothing. ${quoteIt(node.text)}`;
  const typo = types.includes('object') && findTypo(node.text);
  if (typo) return typo;

  const wanted = types.filter((type) => !takesText || ['string', 'array', 'object'].includes(type));
  const names = wanted.map((type) => NAME_OF_TYPE[type] ?? type);
  const isItem = parents[0]?.kind === 'list';
  const typed = node.at.source.slice(node.at.column - 1).trim();
  const looksLikeText = node.kind !== 'scalar' && (isItem ? !typed.startsWith('-') : /^[[{]/.test(typed));
  return sentences(
    `${isItem ? `An item of ${subject} is` : `${subject} takes`} ${listed(names, 'or')}${instead(node)}.`,
    takesText && looksLikeText && 'If this is text, put it in quotes.',
    !takesText && types.includes('array') && 'Start each item with a dash and a space.',
    !takesText && types.includes('object') && node.kind === 'list' && 'Leave out the dashes or brackets.',
    !takesText &&
      typeof node.value === 'string' &&
      /^(-?[\d.]+|true|false)$/.test(node.text) &&
      /^["']/.test(typed) &&
      'Leave out the quotes.',
  );
}

function instead(node: SourceNode): string {
  return `, not ${{ scalar: code(node.text || '""'), list: 'a list', map: 'a mapping' }[node.kind]}`;
}
