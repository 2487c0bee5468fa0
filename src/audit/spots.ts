// The places in a spec's data that can be spoiled, and what the real data is like at each.

import { isFilled, lengthOf } from '../checks/values.js';
import type { ListField, PageField, ValueField } from '../core/field.js';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import type { AskField } from '../extract/ask/ask-field.js';
import { behaviourOf } from '../verbs/index.js';
import type { Origin, Origins } from './origins.js';

export const MOST_SPOTS = 300;
export const EVERY = Symbol('every item');
export type Route = (string | typeof EVERY)[];

type AnyField = Partial<
  Omit<ValueField & ListField & PageField, 'fields'> & Pick<AskField, 'ask' | 'schema'>
> & {
  fields?: Record<string, AnyField>;
};

export interface Spot {
  route: Route;
  /** As a `field` check names it. */
  path: string;
  /** The step that saved it, or the value that it is part of. */
  origin?: Origin;
  /** It is all that its step saved under one name. */
  isWhole: boolean;
  field?: AnyField;
  /** Over every passed task: whether it is ever blank, and the range of its length or its count. */
  isEverBlank: boolean;
  least: number;
  most: number;
}

export function pathOf(route: Route): string {
  const parts = route.map((key) => (key === EVERY ? '[*]' : /[.[\]]/.test(key) ? `["${key}"]` : `.${key}`));
  return parts.join('').replace(/^\./, '');
}

export class Spots {
  readonly byPath = new Map<string, Spot>();
  isCutShort = false;

  /** `readsRows` tells whether the spec takes a downloaded file as a table or as text. */
  constructor(
    private readonly origins: Origins,
    private readonly readsRows: (name: string) => boolean,
  ) {}

  add(data: JsonObject): void {
    this.addSaved(data, [], this.origins);
  }

  private addSaved(record: JsonObject, route: Route, origins: Origins): void {
    for (const [name, value] of Object.entries(record)) {
      const origin = origins.get(name);
      if (origin && behaviourOf(origin.step).savesFile && isRecord(value)) {
        // The rest of a download only describes its file.
        const part = value.rows && (value.text === null || this.readsRows(name)) ? 'rows' : 'text';
        this.addValue(value[part] ?? null, {
          route: [...route, name, part],
          origin,
          isWhole: part === 'text',
        });
      } else this.addValue(value, { route: [...route, name], origin, isWhole: true, field: origin?.field });
    }
  }

  private addValue(value: Json, place: Pick<Spot, 'route' | 'origin' | 'isWhole' | 'field'>): void {
    const { route, origin, isWhole, field } = place;
    const path = pathOf(route);
    if (!this.byPath.has(path) && this.byPath.size >= MOST_SPOTS) {
      this.isCutShort = true;
      return;
    }
    const spot = this.byPath.get(path) ?? { ...place, path, isEverBlank: false, least: Infinity, most: 0 };
    this.byPath.set(path, spot);
    const size = typeof value === 'string' ? lengthOf(value) : Array.isArray(value) ? value.length : 0;
    spot.isEverBlank ||= !isFilled(value);
    spot.least = Math.min(spot.least, size);
    spot.most = Math.max(spot.most, size);

    const addPart = (part: Json, key: Route[number], own?: AnyField) =>
      this.addValue(part, { route: [...route, key], origin, isWhole: false, field: own });
    if (isRecord(value))
      for (const [key, part] of Object.entries(value)) addPart(part, key, field?.fields?.[key]);
    for (const item of Array.isArray(value) ? value : []) {
      if (isWhole && origin?.inner && isRecord(item)) this.addSaved(item, [...route, EVERY], origin.inner);
      else addPart(item, EVERY, field);
    }
  }
}

/** A copy with `change` made at the end of the route: in every item of a list, or only in its last. */
export function changed(
  value: Json,
  [key, ...rest]: Route,
  change: (value: Json) => Json,
  inLast = false,
): Json {
  if (key === undefined) return change(value);
  if (key !== EVERY) {
    const part = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    return part === undefined
      ? value
      : { ...(value as JsonObject), [key]: changed(part, rest, change, inLast) };
  }
  if (!Array.isArray(value)) return value;
  return value.map((item, index) =>
    inLast && index < value.length - 1 ? item : changed(item, rest, change, inLast),
  );
}
