// The ways in which a job's data goes wrong while the job looks done.
import { isDeepStrictEqual } from 'node:util';
import { readCitations } from '../checks/citations/data.js';
import { markersIn } from '../checks/citations/markers.js';
import { isFilled } from '../checks/values.js';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { lookUp } from '../core/values/path.js';
import { argsOf, type Origins } from './origins.js';
import { changed, EVERY, type Spot } from './spots.js';

export const ERROR_MESSAGE = 'Something went wrong. Please try again later.';
/** Shorter text arrives whole or not at all. */
const PROSE_LENGTH = 100;

export interface Spoiling {
  kind: 'emptied' | 'halved' | 'duplicated' | 'uncited' | 'error';
  spot: Spot;
  /** Such as "items: halved". */
  name: string;
  apply(data: JsonObject): JsonObject;
}

type Way = [kind: Spoiling['kind'], name: string, change: (value: Json) => Json, inLast?: boolean];

const onList = (change: (list: Json[]) => Json) => (value: Json) =>
  Array.isArray(value) ? change(value) : value;
const onText = (change: (text: string) => Json) => (value: Json) =>
  typeof value === 'string' && isFilled(value) ? change(value) : value;

function emptied(value: Json): Json {
  if (!isFilled(value)) return value;
  return typeof value === 'string' ? '' : Array.isArray(value) ? [] : null;
}

/** Cut inside a word, as a stream that breaks off would leave it. */
function firstHalf(text: string): string {
  if (text.length < PROSE_LENGTH) return text;
  const half = text.slice(0, text.length / 2);
  return /^.*\p{L}(?=\p{L})/su.exec(half)?.[0] ?? half;
}

function uncited(text: string): string {
  return markersIn(text).reduce((rest, { written }) => rest.replace(written, ''), text);
}

/** The lists that a text's markers refer to. */
export function sourcesOf({ path }: Spot, data: JsonObject): string[] {
  return Object.keys(data).filter(
    (sources) => 'urls' in readCitations(data, { text: path, sources, min: 1 }),
  );
}

function waysForList({ field }: Spot, lists: Json[]): Way[] {
  const max = Number(field?.max) || undefined;
  const hasTwins = (list: Json) =>
    Array.isArray(list) && new Set(list.map((item) => JSON.stringify(item))).size < list.length;
  const repeated = onList((list) => (list.length > 1 ? [...list.slice(0, -1), list[0] ?? null] : list));
  return [
    ['halved', 'halved', onList((list) => list.slice(0, Math.max(1, list.length / 2)))],
    ['duplicated', 'every item duplicated', onList((list) => [...list, ...list].slice(0, max))],
    // Where real items repeat, one more repeat is no fault.
    ...(lists.some(hasTwins)
      ? []
      : [['duplicated', 'an item duplicated in place of another', repeated] as Way]),
  ];
}

function waysForText(spot: Spot, samples: JsonObject[]): Way[] {
  const { field = {}, route, most } = spot;
  const isInList = route.includes(EVERY);
  // An address or a date is not a place where a site prints its troubles.
  if (field.attr || field.page === 'url' || field.as === 'date' || (isInList && most < PROSE_LENGTH))
    return [];
  const isAddress = (text: string) => /^https?:\/\/\S+$/.test(text);
  const onProse = (change: (text: string) => string) =>
    onText((text) => (isAddress(text) ? text : change(text)));
  const ways: Way[] = [
    ['error', 'swapped for an error message', onProse(() => ERROR_MESSAGE), true],
    ['halved', 'cut off halfway', onProse(firstHalf), true],
  ];
  if (!isInList && samples.some((data) => sourcesOf(spot, data).length > 0))
    ways.push(['uncited', 'its citations removed', onText(uncited)]);
  return ways;
}

function waysToEmpty({ route, path, field, isEverBlank }: Spot, samples: JsonObject[]): Way[] {
  // Passed tasks show what may be blank.
  const lacksIt = (data: JsonObject) =>
    lookUp(data, path).every(({ value }) => value !== undefined && !isFilled(value));
  if (field?.page || samples.some(lacksIt)) return [];
  if (!route.includes(EVERY)) return isEverBlank ? [] : [['emptied', 'emptied', emptied]];
  const fromAll: Way = ['emptied', 'dropped from every item', emptied];
  const fromOne: Way = ['emptied', 'dropped from one item', emptied, true];
  return isEverBlank || field?.optional ? [fromAll] : [fromAll, fromOne];
}

/** Whether a `forEach` goes through this list. */
export function loopsOver(forEach: Json | undefined, { path }: Spot): boolean {
  return typeof forEach === 'string' && forEach.replace(/\[\*\][^}]*|\s/g, '') === `\${data.${path}}`;
}

export function spoilingsAt(spot: Spot, samples: JsonObject[], origins: Origins): Spoiling[] {
  const values = samples.flatMap((data) => lookUp(data, spot.path).map(({ value }) => value ?? null));
  // A record is spoiled field by field, and a loop's list through the list that it goes through.
  if (values.some(isRecord) || (spot.isWhole && spot.origin?.inner)) return [];
  const ways = [
    ...waysToEmpty(spot, samples),
    ...(values.some(Array.isArray) ? waysForList(spot, values) : waysForText(spot, samples)),
  ];
  const followers = [...origins].filter(([, { step }]) => loopsOver(argsOf(step).forEach, spot));
  const routes = [spot.route, ...followers.map(([name]) => [name])];
  const spoilings = ways.map(([kind, name, change, inLast]) => ({
    kind,
    spot,
    name: `${spot.path}: ${name}`,
    apply: (data: JsonObject) =>
      routes.reduce((rest, route) => changed(rest, route, change, inLast) as JsonObject, data),
  }));
  // One that changes nothing is no spoiling, and two that come to the same are one.
  const outcomes = [samples];
  return spoilings.filter(({ apply }) => {
    const outcome = samples.map(apply);
    return !outcomes.some((other) => isDeepStrictEqual(other, outcome)) && outcomes.push(outcome);
  });
}
