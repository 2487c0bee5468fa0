// A target as a spec writes it, for files that taskrun itself writes.
import { isRecord, type Json } from './json.js';
import { entryFromText, FORMS, type Target, type TargetEntry } from './target.js';

export type WrittenEntry = string | { [key: string]: string | number | WrittenEntry | WrittenEntry[] };

/** Words cannot be narrowed, and must not read as a selector: such an entry is written as `text`. */
export function writeTarget(target: Target): WrittenEntry[] {
  return target.map(({ by, value, within, ...rest }) => {
    const box = within && writeTarget(within);
    const narrowing = Object.entries({ ...rest, within: box?.length === 1 ? box[0] : box }).filter(
      ([, each]) => each !== undefined,
    );
    if (narrowing.length === 0 && entryFromText(value).by === by) return value;
    return { [by === 'words' ? 'text' : by]: value, ...Object.fromEntries(narrowing) } as WrittenEntry;
  });
}

export function readTarget(written: WrittenEntry | WrittenEntry[]): Target {
  return [written].flat().map((entry) => {
    if (typeof entry === 'string') return entryFromText(entry);
    const by = FORMS.find((form) => form in entry) ?? 'css';
    const { [by]: value, within, ...rest } = entry;
    return {
      by,
      value,
      ...rest,
      ...(within && { within: readTarget(within as WrittenEntry) }),
    } as TargetEntry;
  });
}

export function isWrittenTarget(value: Json): boolean {
  if (Array.isArray(value))
    return value.length > 0 && value.every((each) => !Array.isArray(each) && isWrittenTarget(each));
  if (!isRecord(value)) return typeof value === 'string';
  const fits = ([key, each]: [string, Json]) => {
    if (key === 'within') return isWrittenTarget(each);
    if (key === 'nth') return Number.isInteger(each);
    return typeof each === 'string' && [...FORMS, 'name', 'has', 'matches'].includes(key);
  };
  return FORMS.filter((form) => form in value).length === 1 && Object.entries(value).every(fits);
}
