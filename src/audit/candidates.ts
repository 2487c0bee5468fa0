// Criteria that might catch a spoiling, best first. None is shown before it has been tried.
import { isFilled } from '../checks/values.js';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { MASK } from '../core/secrets/redactor.js';
import { escapeRegex } from '../core/text.js';
import { lookUp } from '../core/values/path.js';
import type { Scope } from '../core/values/scope.js';
import { ERROR_MESSAGE, type Spoiling, sourcesOf } from './spoilings.js';
import { EVERY, pathOf, type Spot } from './spots.js';

const NAME = /^[A-Za-z_]\w*$/;
const IDENTIFIER = /^(id|url|href|link|sku|number|code|name|title)$/i;
const SENTENCE_END = '[.!?。！？]["”)）*]*$';

/** `scope` is that of a real task, and `spots` is every place in the data. */
export function candidatesFor({ kind, spot }: Spoiling, scope: Scope, spots: Spot[]): JsonObject[] {
  const { path: field, least, most } = spot;
  const value = lookUp(scope.data, field).find((found) => isFilled(found.value))?.value;
  const counted = spots
    .filter(({ path }) => NAME.test(path) && typeof scope.data[path] === 'number')
    .map(({ path }) => ({ that: `$count(${expressionOf(spot)}) = ${path}` }));
  switch (kind) {
    case 'emptied':
      return againstBlanks(spot, value, spots);
    case 'duplicated':
      return [
        ...columnsOf(spot.path, spots)
          .filter((name) => IDENTIFIER.test(name))
          .map((unique) => ({ field, unique })),
        { field, unique: true },
        ...counted,
        { field, maxCount: most },
      ];
    case 'uncited':
      return sourcesOf(spot, scope.data).map((sources) => ({ citations: { text: field, sources } }));
    case 'halved':
      if (Array.isArray(value))
        return [...counted, ...floors(least).map((minCount) => ({ field, minCount }))];
      return [...floors(least).map((minLength) => ({ field, minLength })), { field, matches: SENTENCE_END }];
    case 'error':
      return againstErrors(spot, String(value), scope);
  }
}

/** Leaves room for a smaller result that is still right, if that is enough. */
const floors = (least: number) => [Math.ceil(least * 0.75), least].filter((floor) => floor > 0);

/** In JSONata, a path goes through lists by itself. */
function expressionOf({ route }: Pick<Spot, 'route'>): string {
  return route.flatMap((key) => (key === EVERY ? [] : NAME.test(key) ? key : `\`${key}\``)).join('.');
}

/** The fields that every record of a list has. */
function columnsOf(list: string, spots: Spot[]): string[] {
  return spots
    .filter(({ route, isEverBlank }) => !isEverBlank && pathOf(route.slice(0, -1)) === `${list}[*]`)
    .flatMap(({ route }) => route.slice(-1).filter((key) => key !== EVERY));
}

function againstBlanks(spot: Spot, value: Json | undefined, spots: Spot[]): JsonObject[] {
  const { path: field, route } = spot;
  const list = pathOf(route.slice(0, -2));
  const isColumn = route.at(-2) === EVERY && !spot.field?.optional;
  const required = columnsOf(
    list,
    spots.filter((other) => !other.field?.optional),
  );
  const somewhere = { that: `$count(${expressionOf(spot)}[$ != null and $ != ""]) > 0` };
  if (route.includes(EVERY) && spot.field?.optional) return [somewhere, { field }];
  return [
    ...(isColumn && required.length > 0 ? [{ field: list, required }] : []),
    Array.isArray(value) ? { field, minCount: floors(spot.least)[0] ?? 1 } : { field },
    somewhere,
  ];
}

/** What the text must be says more than what it must not be: a site has many ways to word its troubles. */
function againstErrors({ path: field, least, most }: Spot, text: string, scope: Scope): JsonObject[] {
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
    ...floors(least).map((minLength) => ({ field, minLength })),
    ...(most * 2 < ERROR_MESSAGE.length ? [{ field, maxLength: Math.max(most * 2, 30) }] : []),
    { field, notContains: ['went wrong', 'try again', 'error', 'unavailable'] },
    { field, notContains: 'Something went wrong' },
  ];
}
