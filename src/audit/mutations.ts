// The mutations: ways in which a task's data can be wrong while the task looks done.

import { isDeepStrictEqual } from 'node:util';
import { readCitations } from '../checks/citations/data.js';
import { markersIn } from '../checks/citations/markers.js';
import { isFilled } from '../checks/values.js';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { lookUp } from '../core/values/path.js';
import { changed, EVERY, type MutationPoint, valuesAt } from './mutation-points.js';
import { argsOf, type Origins } from './spec-analysis.js';

export const ERROR_MESSAGE = 'Something went wrong. Please try again later.';
/** Shorter text arrives whole or not at all. */
const PROSE_LENGTH = 100;

export interface Mutation {
  kind: 'emptied' | 'halved' | 'duplicated' | 'uncited' | 'error';
  point: MutationPoint;
  /** Such as "items: halved". */
  name: string;
  apply(data: JsonObject): JsonObject;
}

type Mutator = [kind: Mutation['kind'], name: string, change: (value: Json) => Json, inLast?: boolean];

const onList = (change: (list: Json[]) => Json) => (value: Json) =>
  Array.isArray(value) ? change(value) : value;
const onText = (change: (text: string) => Json) => (value: Json) =>
  typeof value === 'string' && isFilled(value) ? change(value) : value;

function emptied(value: Json): Json {
  if (!isFilled(value)) return value;
  return typeof value === 'string' ? '' : Array.isArray(value) ? [] : null;
}

/** Cuts inside a word, as a broken stream would. */
function firstHalf(text: string): string {
  if (text.length < PROSE_LENGTH) return text;
  const half = text.slice(0, text.length / 2);
  return /^.*\p{L}(?=\p{L})/su.exec(half)?.[0] ?? half;
}

function uncited(text: string): string {
  return markersIn(text).reduce((rest, { written }) => rest.replace(written, ''), text);
}

/** The lists that a text's markers refer to. */
export function sourcesOf({ path }: MutationPoint, data: JsonObject): string[] {
  return Object.keys(data).filter(
    (sources) => 'urls' in readCitations(data, { text: path, sources, min: 1 }),
  );
}

function listMutators({ field }: MutationPoint, lists: Json[]): Mutator[] {
  const max = Number(field?.max) || undefined;
  const hasDuplicates = (list: Json) =>
    Array.isArray(list) && new Set(list.map((item) => JSON.stringify(item))).size < list.length;
  const repeated = onList((list) => (list.length > 1 ? [...list.slice(0, -1), list[0] ?? null] : list));
  return [
    ['halved', 'halved', onList((list) => list.slice(0, Math.max(1, list.length / 2)))],
    ['duplicated', 'every item duplicated', onList((list) => [...list, ...list].slice(0, max))],
    // If the real items have duplicates, one more is not a defect.
    ...(lists.some(hasDuplicates)
      ? []
      : [['duplicated', 'an item duplicated in place of another', repeated] as Mutator]),
  ];
}

function textMutators(point: MutationPoint, samples: JsonObject[]): Mutator[] {
  const { field = {}, keys, maxSize } = point;
  const isInList = keys.includes(EVERY);
  // Sites do not show error messages in URLs, dates or short list items.
  if (field.attr || field.page === 'url' || field.as === 'date' || (isInList && maxSize < PROSE_LENGTH))
    return [];
  const isAddress = (text: string) => /^https?:\/\/\S+$/.test(text);
  const onProse = (change: (text: string) => string) =>
    onText((text) => (isAddress(text) ? text : change(text)));
  const mutators: Mutator[] = [
    ['error', 'swapped for an error message', onProse(() => ERROR_MESSAGE), true],
    ['halved', 'cut off halfway', onProse(firstHalf), true],
  ];
  if (!isInList && samples.some((data) => sourcesOf(point, data).length > 0))
    mutators.push(['uncited', 'its citations removed', onText(uncited)]);
  return mutators;
}

function emptyingMutators(
  { keys, path, field, isEverBlank }: MutationPoint,
  samples: JsonObject[],
): Mutator[] {
  // A value that is blank in a passed task is allowed to be blank.
  const lacksIt = (data: JsonObject) =>
    lookUp(data, path).every(({ value }) => value !== undefined && !isFilled(value));
  if (field?.page || samples.some(lacksIt)) return [];
  if (!keys.includes(EVERY)) return isEverBlank ? [] : [['emptied', 'emptied', emptied]];
  const fromAll: Mutator = ['emptied', 'dropped from every item', emptied];
  const fromOne: Mutator = ['emptied', 'dropped from one item', emptied, true];
  return isEverBlank || field?.optional ? [fromAll] : [fromAll, fromOne];
}

/** Whether a `forEach` goes through this list. */
export function loopsOver(forEach: Json | undefined, { path }: MutationPoint): boolean {
  return typeof forEach === 'string' && forEach.replace(/\[\*\][^}]*|\s/g, '') === `\${data.${path}}`;
}

export function mutationsAt(point: MutationPoint, samples: JsonObject[], origins: Origins): Mutation[] {
  const values = samples.flatMap((data) => valuesAt(data, point.path));
  // A record is mutated field by field. A loop's results are mutated with the list that it loops over.
  if (values.some(isRecord) || (point.isWhole && point.origin?.inner)) return [];
  const mutators = [
    ...emptyingMutators(point, samples),
    ...(values.some(Array.isArray) ? listMutators(point, values) : textMutators(point, samples)),
  ];
  const followers = [...origins].filter(([, { step }]) => loopsOver(argsOf(step).forEach, point));
  const paths = [point.keys, ...followers.map(([name]) => [name])];
  const mutations = mutators.map(([kind, name, change, inLast]) => ({
    kind,
    point,
    name: `${point.path}: ${name}`,
    apply: (data: JsonObject) =>
      paths.reduce((rest, keys) => changed(rest, keys, change, inLast) as JsonObject, data),
  }));
  // Drops mutations that change nothing, or have the same effect as an earlier one.
  const outcomes = [samples];
  return mutations.filter(({ apply }) => {
    const outcome = samples.map(apply);
    return !outcomes.some((other) => isDeepStrictEqual(other, outcome)) && outcomes.push(outcome);
  });
}
