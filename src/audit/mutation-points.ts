// The places in a spec's data that can be mutated, with statistics of the real values.

import { isFilled, lengthOf } from '../checks/values.js';
import type { ListField, PageField, ValueField } from '../core/field.js';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { lookUp } from '../core/values/path.js';
import type { AskField } from '../extract/ask/ask-field.js';
import { behaviourOf } from '../verbs/index.js';
import type { Origin, Origins } from './spec-analysis.js';

export const MAX_POINTS = 300;
export const EVERY = Symbol('every item');
export type KeyPath = (string | typeof EVERY)[];

type AnyField = Partial<
  Omit<ValueField & ListField & PageField, 'fields'> & Pick<AskField, 'ask' | 'schema'>
> & {
  fields?: Record<string, AnyField>;
};

export interface MutationPoint {
  keys: KeyPath;
  /** As written in a `field` check. */
  path: string;
  /** The step that saved it, or the value that it is part of. */
  origin?: Origin;
  /** It is the whole value that its step saved, not a part of one. */
  isWhole: boolean;
  field?: AnyField;
  /** Across all passed tasks: whether it is ever blank, and the range of its length or count. */
  isEverBlank: boolean;
  minSize: number;
  maxSize: number;
}

export const valuesAt = (data: JsonObject, path: string) =>
  lookUp(data, path).map(({ value }) => value ?? null);

export function pathOf(keys: KeyPath): string {
  const parts = keys.map((key) => (key === EVERY ? '[*]' : /[.[\]]/.test(key) ? `["${key}"]` : `.${key}`));
  return parts.join('').replace(/^\./, '');
}

export class MutationPoints {
  readonly byPath = new Map<string, MutationPoint>();
  isTruncated = false;

  /** `readsRows` tells whether the spec reads a downloaded file as a table or as text. */
  constructor(
    private readonly origins: Origins,
    private readonly readsRows: (name: string) => boolean,
  ) {}

  add(data: JsonObject): void {
    this.addSaved(data, [], this.origins);
  }

  private addSaved(record: JsonObject, keys: KeyPath, origins: Origins): void {
    for (const [name, value] of Object.entries(record)) {
      const origin = origins.get(name);
      if (origin && behaviourOf(origin.step).savesFile && isRecord(value)) {
        // The rest of a download only describes its file.
        const part = value.rows && (value.text === null || this.readsRows(name)) ? 'rows' : 'text';
        this.addValue(value[part] ?? null, { keys: [...keys, name, part], origin, isWhole: part === 'text' });
      } else this.addValue(value, { keys: [...keys, name], origin, isWhole: true, field: origin?.field });
    }
  }

  private addValue(value: Json, place: Pick<MutationPoint, 'keys' | 'origin' | 'isWhole' | 'field'>): void {
    const { keys, origin, isWhole, field } = place;
    const path = pathOf(keys);
    if (!this.byPath.has(path) && this.byPath.size >= MAX_POINTS) {
      this.isTruncated = true;
      return;
    }
    const unseen = { ...place, path, isEverBlank: false, minSize: Infinity, maxSize: 0 };
    const point = this.byPath.get(path) ?? unseen;
    this.byPath.set(path, point);
    const size = typeof value === 'string' ? lengthOf(value) : Array.isArray(value) ? value.length : 0;
    point.isEverBlank ||= !isFilled(value);
    point.minSize = Math.min(point.minSize, size);
    point.maxSize = Math.max(point.maxSize, size);

    const addPart = (part: Json, key: KeyPath[number], own?: AnyField) =>
      this.addValue(part, { keys: [...keys, key], origin, isWhole: false, field: own });
    if (isRecord(value))
      for (const [key, part] of Object.entries(value)) addPart(part, key, field?.fields?.[key]);
    for (const item of Array.isArray(value) ? value : []) {
      if (isWhole && origin?.inner && isRecord(item)) this.addSaved(item, [...keys, EVERY], origin.inner);
      else addPart(item, EVERY, field);
    }
  }
}

/** A copy with `change` applied at the end of the path: to every item of a list, or only to the last. */
export function changed(
  value: Json,
  [key, ...rest]: KeyPath,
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
