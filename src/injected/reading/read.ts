// Reads fields as raw text in one pass. Node turns that into numbers, dates and Markdown.
import type { Field, ListField, ValueField } from '../../core/field.js';
import { type Intent, keepNth, type Target } from '../../core/target.js';
import { knownLocale } from '../../core/values/number.js';
import { contentOf, isField, isPassword, toggleState } from '../dom/control-state.js';
import { closest } from '../dom/tree.js';
import { matchEntry } from '../targets/match.js';
import { presence } from '../visibility/visibility.js';
import { onlySearches } from '../widgets/fields.js';
import { choiceBeside } from '../widgets/list.js';
import { attributeOf, visibleHtml } from './html.js';
import { proseHtml } from './prose.js';
import { isNotice, readRow, readTable, type TableText } from './table.js';

export interface RawValue {
  /** Null for an attribute that the element lacks. */
  text: string | null;
  table?: TableText;
  /** A tag that `Intl` knows, or empty. */
  language: string;
  /** From a number field, which writes its value the same way in every language. */
  isMachineFormat: boolean;
  isField: boolean;
  isPassword: boolean;
  /** False for an element that is drawn with no size. */
  isVisible: boolean;
  /** It is a table's "No results" row. */
  isNotice: boolean;
}

export type RawRecord = Record<string, RawMatches>;

/** What a field's target found, and which entry of its chain found it. */
export interface RawMatches {
  winner: number;
  items: (RawValue | RawRecord)[];
}

function textOf(element: Element, { attr, as }: ValueField): string | null {
  if (attr === 'value' && isField(element)) return element.value;
  if (attr !== undefined) return attributeOf(element, attr);
  if (as === 'html') return visibleHtml(element);
  if (as === 'markdown') return proseHtml(element);
  return as === 'table' ? '' : contentOf(element) || stateShownBy(element);
}

/** A switch has no text, and a drop-down's input is empty beside its choice. */
function stateShownBy(element: Element): string {
  if (element.matches('[aria-checked]')) return String(toggleState(element) ?? '');
  return element.matches('input') && onlySearches(element) ? choiceBeside(element) : '';
}

function hasSize(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

function readValue(element: Element, field: ValueField): RawValue {
  return {
    text: textOf(element, field),
    table:
      field.as !== 'table' ? undefined : field.header ? readRow(element, field.header) : readTable(element),
    language:
      knownLocale(closest(element, (each) => each.hasAttribute('lang'))?.getAttribute('lang') ?? '') ?? '',
    isMachineFormat: element.matches('input[type=number i], input[type=range i]'),
    isField: isField(element),
    isPassword: isPassword(element),
    isVisible: hasSize(element) || presence(element) !== 'empty',
    isNotice: element.matches('tr') && isNotice(element),
  };
}

/** The first entry that finds what the field needs; failing that, the first that finds anything. */
function findInItem(item: Element, target: Target, intent: Intent, needsOne: boolean) {
  const results = target.map((entry, winner) => {
    const { elements } = matchEntry(entry, intent, item);
    const isItself =
      elements.length === 0 && entry.by === 'css' && !entry.within && !entry.has && !entry.matches;
    const matches = isItself && item.matches(entry.value) ? [item] : elements;
    return { winner, elements: keepNth(matches, entry.nth) };
  });
  const found = results.filter(({ elements }) => elements.length > 0);
  return (
    found.find(({ elements }) => !needsOne || elements.length === 1) ??
    found[0] ?? { winner: 0, elements: [] }
  );
}

function readInItem(item: Element, field: Field): RawMatches {
  if ('page' in field) return { winner: 0, items: [] };
  const { winner, elements } =
    'each' in field
      ? findInItem(item, field.each, 'read', false)
      : field.from
        ? findInItem(item, field.from, field.attr ? 'attribute' : 'read', !field.all)
        : { winner: 0, elements: [item] };
  return { winner, items: elements.map((element) => readMatch(element, field)) };
}

export function readMatch(element: Element, field: ValueField | ListField): RawValue | RawRecord {
  if (!('each' in field)) return readValue(element, field);
  return Object.fromEntries(
    Object.entries(field.fields).map(([name, each]) => [name, readInItem(element, each)]),
  );
}
