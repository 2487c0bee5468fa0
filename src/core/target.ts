// Tells a CSS selector that begins with a tag, and so would be taken for words.
import { isRecord, type Json } from './json.js';
import {
  byKind,
  convert,
  integer,
  list,
  named,
  object,
  optional,
  refine,
  regex,
  type Shape,
  text,
} from './shape.js';
import type { Template } from './values/template.js';

const tags = (names: string) => new Set(names.split(/\s+/));

const TAGS =
  tags(`a abbr article aside b blockquote br button canvas cite dd del dfn dialog div dl dt em fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html i iframe img input ins kbd li main meta nav ol p pre s
  samp section span strong sub sup svg table tbody td textarea tfoot th thead tr u ul`);
/** On their own, these are as likely to be a field's label. */
const WORDY_TAGS =
  tags(`address audio body caption code data details label legend link mark menu meter option output
  picture progress search select small source summary time title video`);

const TAG = /^(?:[a-z][a-z\d]*(?:-[a-z\d]+)*|\*)/;
const QUALIFIERS =
  /^(?:[.#]-?[A-Za-z_][\w-]*|\[\]|:[a-z-]+\(\)|:(?:(?:first|last|only)-[a-z-]+|checked|disabled|empty))*$/;

/** `sure` is no text that a page would show. `likely` could be, as `table.csv` or `a > b` could. */
function selectorLikeness(words: string): 'sure' | 'likely' | undefined {
  const bare = words
    .replace(/\$\{[^}]*\}/g, 'x')
    .replace(/\[[a-z][\w-]*(?:[~|^$*]?=[^\]]*)?\]/g, '[]')
    .replace(/\((?:[^()]|\([^()]*\))*\)/g, '()');
  const parts = bare
    .trim()
    .split(/\s*[>+~,]\s*|\s+/)
    .map((part) => ({ tag: TAG.exec(part)?.[0] ?? '', rest: part.replace(TAG, '') }));
  const isKnown = (tag: string) => TAGS.has(tag) || WORDY_TAGS.has(tag);
  const isSelector = parts.every(
    ({ tag, rest }) => QUALIFIERS.test(rest) && (tag === '' ? rest !== '' : isKnown(tag) || /[-*]/.test(tag)),
  );
  if (
    !isSelector ||
    !parts.some(({ tag, rest }) => isKnown(tag) || (tag === '' && rest) || /[[:]/.test(rest))
  )
    return undefined;

  const isQualified = parts.some(({ rest }) => rest !== '');
  const isNested = /[>+~]/.test(bare);
  if ((isQualified && isNested) || /\[[\w-]+[~|^$*]?=/.test(words) || bare.includes(':')) return 'sure';
  return isQualified || isNested || parts.every(({ tag }) => TAGS.has(tag)) ? 'likely' : undefined;
}

export const FORMS = ['css', 'xpath', 'role', 'label', 'placeholder', 'text', 'testId', 'look'] as const;

export interface TargetEntry {
  by: 'words' | (typeof FORMS)[number];
  value: Template;
  name?: Template;
  within?: Target;
  has?: Template;
  matches?: Template;
  nth?: number;
}

/** A fallback chain, best first. */
export type Target = TargetEntry[];

/** What a step wants of an element, which decides what words can name. */
export type Intent = 'click' | 'hover' | 'fill' | 'select' | 'toggle' | 'upload' | 'read' | 'attribute';

/** Decided on the text as written, so that a value can never turn words into a selector. */
export function entryFromText(value: Template): TargetEntry {
  if (/^(\.{1,2}\/|\/\/|\(\/\/)/.test(value)) return { by: 'xpath', value };
  return { by: /^[#.[]/.test(value) ? 'css' : 'words', value };
}

/** Words that were meant as a selector match nothing, so a check for absence would pass by mistake. */
export function mistakenSelector({ by, value }: TargetEntry, least: 'likely' | 'sure'): string | undefined {
  const likeness = by === 'words' ? selectorLikeness(value) : undefined;
  if (likeness !== 'sure' && likeness !== least) return undefined;
  const written = JSON.stringify(value);
  return `${written} would be looked for as words. For a selector, write { css: ${written} }; for these words, { text: ${written} }.`;
}

export const target: Shape<Target> = named('target', (self) => {
  const written = object({
    css: optional(text, 'A CSS selector.'),
    xpath: optional(text, 'An XPath expression.'),
    role: optional(text, 'An ARIA role, such as button, link, textbox or row.'),
    name: optional(text, 'With `role`: the whole accessible name.'),
    label: optional(text, "A control's whole label."),
    placeholder: optional(text, "A field's whole placeholder."),
    text: optional(text, "An element's whole visible text."),
    testId: optional(text, 'The value of `data-testid`.'),
    look: optional(text, 'What it looks like, for a vision model to find on a screenshot.'),
    within: optional(self, 'Look only inside this target.'),
    has: optional(text, 'Keep the elements whose text has these whole words.'),
    matches: optional(regex, 'Keep the elements whose text matches this regular expression.'),
    nth: optional(integer(), 'Keep one match: 0 is the first, -1 the last.'),
  });
  const oneForm = refine(written, (fields) => {
    const forms = FORMS.filter((form) => form in fields);
    if (forms.length === 0) return `A target needs one of ${FORMS.join(', ')}.`;
    if (forms.length > 1) {
      return `A target takes one of ${forms.join(' and ')}. Narrow it with "has" or "within", or list the forms as a chain.`;
    }
    if (forms[0] === 'look' && Object.keys(fields).length > 1)
      return '"look" stands alone. Say where it is in its own words.';
    if (fields.within?.some(({ by }) => by === 'look')) return '"look" cannot be a "within".';
    if ('name' in fields && forms[0] !== 'role') return '"name" goes with "role". Write "has" to match text.';
    return undefined;
  });
  const mapping = convert(oneForm, (fields): TargetEntry => {
    const by = FORMS.find((form) => form in fields) ?? 'css';
    const { name, within, has, matches, nth } = fields;
    return { by, value: fields[by] ?? '', name, within, has, matches, nth };
  });
  const plain = refine(convert(text, entryFromText), (read) => mistakenSelector(read, 'sure'));
  const entry = named('targetEntry', () => byKind({ scalar: plain, map: mapping }));
  const single = convert(entry, (only) => [only]);
  return byKind({ scalar: single, map: single, list: list(entry) });
});

export function describeEntry(entry: TargetEntry): string {
  const { by, value, name, has, matches, within, nth } = entry;
  const readsAsWritten = entryFromText(value).by === by || /^(words|text|look)$/.test(by);
  const base = by === 'role' ? value : readsAsWritten ? value : `${by} "${value}"`;
  return [
    base,
    name !== undefined && `"${name}"`,
    has !== undefined && `with "${has}"`,
    matches !== undefined && `matching /${matches}/`,
    within && `in ${describeTarget(within)}`,
    nth !== undefined && `(nth ${nth})`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A chain is known by its first entry. */
export function describeTarget([first]: Target): string {
  return first ? describeEntry(first) : '';
}

/** The one item that `nth` names, if there is one; every item when there is no `nth`. */
export function keepNth<T>(items: T[], nth?: number): T[] {
  return nth === undefined
    ? items
    : items.slice(nth, nth + 1 || undefined).slice(0, nth < -items.length ? 0 : 1);
}

// A target as a spec writes it, for files that taskrun itself writes.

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
