import { isRecord, type Json } from '../json.js';

/** A value found at a path, or undefined where the path leads nowhere. */
export interface Found {
  path: string;
  value: Json | undefined;
}

const SEGMENT = /\[(\*|-?\d+)\]|\["([^"]*)"\]|\.?([^.[\]]+)/gy;
const EVERY = Symbol('every item');

/** The segments of `a.b[0]`, `items[*].price` or `row["No."]`; undefined when it is malformed. */
export function parsePath(path: string): (string | typeof EVERY)[] | undefined {
  const matches = [...path.matchAll(SEGMENT)];
  if (path === '' || matches.map(([whole]) => whole).join('') !== path) return undefined;
  return matches.map(([, index, key, name]) => (index === '*' ? EVERY : (index ?? key ?? name ?? '')));
}

export function hasWildcard(path: string): boolean {
  return parsePath(path)?.includes(EVERY) ?? false;
}

/** One entry for a plain path; one for each item under `[*]`, where an empty list is one missing value. */
export function lookUp(root: Json, path: string): Found[] {
  let found: Found[] = [{ path: '', value: root }];
  for (const segment of parsePath(path) ?? [path]) {
    found = found.flatMap((parent) => {
      if (segment !== EVERY) return child(parent, segment);
      const items = Array.isArray(parent.value) ? parent.value : [];
      if (items.length === 0) return { path: `${parent.path}[*]`, value: undefined };
      return items.map((value, index) => ({ path: `${parent.path}[${index}]`, value }));
    });
  }
  return found;
}

/** The path of a record's field. A name that would read as syntax goes in quotes. */
export function pathToField(record: string, key: string): string {
  if (!/^[^.[\]]+$/.test(key)) return `${record}["${key}"]`;
  return record ? `${record}.${key}` : key;
}

function child({ path, value }: Found, key: string): Found {
  if (Array.isArray(value) && /^-?\d+$/.test(key))
    return { path: `${path}[${key}]`, value: value.at(Number(key)) };
  return {
    path: pathToField(path, key),
    value: isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined,
  };
}
