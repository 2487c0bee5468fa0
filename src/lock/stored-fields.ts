import { isRecord, type Json } from '../core/json.js';
import { isWrittenTarget, type WrittenEntry } from '../core/target.js';

/** A field as a spec would write it. */
export type StoredSource = {
  from?: WrittenEntry;
  attr?: 'href';
  pattern?: string;
  /** It rests on a position or on the page's own words, so one page does not prove it. */
  doubtful?: true;
};

/** How to read one value, or one list, on pages of one layout. */
export type StoredLayout = {
  each?: WrittenEntry;
  /** All of a field's sources must give the same value. */
  fields: Record<string, StoredSource[]>;
  /** Hashes of what has been seen around the sources. */
  near: string[];
  /** Hashes of the question and the answer, for pages on which the model gave the same values. */
  agreed: string[];
};

export type StoredPart = {
  layouts: StoredLayout[];
  /** Hashes of the layouts of whole pages on which neither the sources nor the model found it. */
  absent?: string[];
};

/** What stands in for one `ask`, by the path of each value or list in its schema. */
export type StoredAsk = Record<string, StoredPart> | 'each run';

/** A step's `ask` fields, by name. */
export type StoredFields = Record<string, StoredAsk>;

const isListOf = (value: Json | undefined, fits: (item: Json) => boolean) =>
  Array.isArray(value) && value.every(fits);
const isRecordOf = (value: Json | undefined, fits: (item: Json) => boolean) =>
  isRecord(value) && Object.values(value).every(fits);
const isText = (value: Json) => typeof value === 'string';
const isEntry = (value?: Json) => value === undefined || (!Array.isArray(value) && isWrittenTarget(value));

function isSource(source: Json): boolean {
  return (
    isRecord(source) &&
    isEntry(source.from) &&
    (source.attr ?? 'href') === 'href' &&
    isText(source.pattern ?? '')
  );
}

function isLayout(layout: Json): boolean {
  return (
    isRecord(layout) &&
    isEntry(layout.each) &&
    isRecordOf(layout.fields, (sources) => isListOf(sources, isSource)) &&
    isListOf(layout.near, isText) &&
    isListOf(layout.agreed, isText)
  );
}

const isPart = (part: Json) =>
  isRecord(part) && isListOf(part.layouts, isLayout) && isListOf(part.absent ?? [], isText);

export function isStoredFields(entry: Json): boolean {
  return isRecordOf(entry, (ask) => ask === 'each run' || isRecordOf(ask, isPart));
}

/** One page that contradicts the fields outweighs any that agree. */
export function mergeFields(earlier: StoredFields, later: StoredFields): StoredFields {
  const contradicted = Object.entries(earlier).filter(([, ask]) => ask === 'each run');
  return { ...earlier, ...later, ...Object.fromEntries(contradicted) };
}
