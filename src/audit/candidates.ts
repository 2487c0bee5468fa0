// Checks that might catch a mutation, best first. Each is tested before it is suggested.
import { isFilled } from '../checks/values.js';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { MASK } from '../core/secrets/redactor.js';
import { escapeRegex } from '../core/text.js';
import { lookUp } from '../core/values/path.js';
import type { Scope } from '../core/values/scope.js';
import { EVERY, type MutationPoint, pathOf } from './mutation-points.js';
import { ERROR_MESSAGE, type Mutation, sourcesOf } from './mutations.js';

const NAME = /^[A-Za-z_]\w*$/;
const IDENTIFIER = /^(id|url|href|link|sku|number|code|name|title)$/i;
const SENTENCE_END = '[.!?。！？]["”)）*]*$';

/** `scope` comes from a real task, and `points` covers all of the data. */
export function candidatesFor(
  { kind, point }: Mutation,
  scope: Scope,
  points: MutationPoint[],
): JsonObject[] {
  const { path: field, minSize, maxSize } = point;
  const value = lookUp(scope.data, field).find((found) => isFilled(found.value))?.value;
  const counted = points
    .filter(({ path }) => NAME.test(path) && typeof scope.data[path] === 'number')
    .map(({ path }) => ({ that: `$count(${expressionOf(point)}) = ${path}` }));
  switch (kind) {
    case 'emptied':
      return checksForBlanks(point, value, points);
    case 'duplicated':
      return [
        ...columnsOf(point.path, points)
          .filter((name) => IDENTIFIER.test(name))
          .map((unique) => ({ field, unique })),
        { field, unique: true },
        ...counted,
        { field, maxCount: maxSize },
      ];
    case 'uncited':
      return sourcesOf(point, scope.data).map((sources) => ({ citations: { text: field, sources } }));
    case 'halved':
      if (Array.isArray(value))
        return [...counted, ...lowerBounds(minSize).map((minCount) => ({ field, minCount }))];
      return [
        ...lowerBounds(minSize).map((minLength) => ({ field, minLength })),
        { field, matches: SENTENCE_END },
      ];
    case 'error':
      return checksForErrors(point, String(value), scope);
  }
}

/** Lower bounds to try. The first leaves room for a smaller result that is still correct. */
const lowerBounds = (minSize: number) => [Math.ceil(minSize * 0.75), minSize].filter((bound) => bound > 0);

/** A JSONata path maps over lists without `[*]`. */
function expressionOf({ keys }: MutationPoint): string {
  return keys.flatMap((key) => (key === EVERY ? [] : NAME.test(key) ? key : `\`${key}\``)).join('.');
}

/** The fields that every record of a list has. */
function columnsOf(list: string, points: MutationPoint[]): string[] {
  return points
    .filter(({ keys, isEverBlank }) => !isEverBlank && pathOf(keys.slice(0, -1)) === `${list}[*]`)
    .flatMap(({ keys }) => keys.slice(-1).filter((key) => key !== EVERY));
}

function checksForBlanks(
  point: MutationPoint,
  value: Json | undefined,
  points: MutationPoint[],
): JsonObject[] {
  const { path: field, keys } = point;
  const list = pathOf(keys.slice(0, -2));
  const isColumn = keys.at(-2) === EVERY && !point.field?.optional;
  const mandatory = points.filter((other) => !other.field?.optional);
  const required = columnsOf(list, mandatory);
  const somewhere = { that: `$count(${expressionOf(point)}[$ != null and $ != ""]) > 0` };
  if (keys.includes(EVERY) && point.field?.optional) return [somewhere, { field }];
  return [
    ...(isColumn && required.length > 0 ? [{ field: list, required }] : []),
    Array.isArray(value) ? { field, minCount: lowerBounds(point.minSize)[0] ?? 1 } : { field },
    somewhere,
  ];
}

/** Checks for the expected text come first, because a site can word an error in many ways. */
function checksForErrors(
  { path: field, minSize, maxSize }: MutationPoint,
  text: string,
  scope: Scope,
): JsonObject[] {
  const given = Object.entries({ row: scope.row, vars: scope.vars }).flatMap(([root, values]) =>
    Object.entries(isRecord(values) ? values : {})
      .filter(
        ([name, value]) => NAME.test(name) && typeof value === 'string' && value.length > 2 && value !== MASK,
      )
      .map(([name]) => `\${${root}.${name}}`),
  );
  const form = `^${text.trim().split(/\d+/).map(escapeRegex).join(String.raw`\d+`)}$`;
  const isCode = /\d/.test(text) && !/\d\p{L}|\n|\$\{/u.test(text) && text.length < ERROR_MESSAGE.length;
  return [
    ...given.map((equals) => ({ field, equals })),
    ...given.map((contains) => ({ field, contains })),
    ...(isCode ? [{ field, matches: form }] : []),
    ...lowerBounds(minSize).map((minLength) => ({ field, minLength })),
    ...(maxSize * 2 < ERROR_MESSAGE.length ? [{ field, maxLength: Math.max(maxSize * 2, 30) }] : []),
    { field, notContains: ['went wrong', 'try again', 'error', 'unavailable'] },
    { field, notContains: 'Something went wrong' },
  ];
}
