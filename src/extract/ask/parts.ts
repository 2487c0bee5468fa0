// Takes a schema's value apart into single values and lists, each as a table, and puts it together again.
import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { isNothing } from './grounding.js';

/** Something that is no record, and where in a record it is. */
export interface Part {
  name: string;
  path: string[];
  schema: JsonObject;
}

export function partsOf(schema: Json | undefined, path: string[] = []): Part[] {
  const own = isRecord(schema) ? schema : {};
  if (!isRecord(own.properties)) return [{ name: path.join('.') || 'value', path, schema: own }];
  return Object.entries(own.properties).flatMap(([key, inner]) => partsOf(inner, [...path, key]));
}

export function valueAt(value: Json | undefined, { path }: Part): Json {
  return path.reduce<Json>((inner, key) => (isRecord(inner) ? (inner[key] ?? null) : null), value ?? null);
}

/** A single value is a table of one cell. */
export const columnsOf = ({ schema }: Part) => partsOf(schema.items ?? schema);

export function rowsOf(value: Json, { schema }: Part): Json[] {
  return schema.items && Array.isArray(value) ? value : [value];
}

/** As `ground` would give it: a record with nothing in it is null. */
export function assemble(
  schema: Json | undefined,
  valueNamed: (name: string) => Json,
  path: string[] = [],
): Json {
  if (!isRecord(schema) || !isRecord(schema.properties)) return valueNamed(path.join('.') || 'value');
  const entries = Object.entries(schema.properties).map(
    ([key, inner]) => [key, assemble(inner, valueNamed, [...path, key])] as const,
  );
  return entries.every(([, each]) => isNothing(each)) ? null : Object.fromEntries(entries);
}
