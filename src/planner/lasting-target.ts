// Names a control by what the sentence says of it, so that the name holds on another day and for other values.

import type { Control } from '../browser/queries/digest.js';
import type { Intent, Target, TargetEntry } from '../core/target.js';
import { escapeRegex, hasWords, wordsBesideNumber } from '../core/text.js';
import { dateReadings } from '../core/values/date.js';
import { asTemplate, hasValues, parseTemplate, type Template } from '../core/values/template.js';
import { vocabulary } from '../core/words/index.js';
import type { PageRecord, Place } from '../injected/targets/place.js';
import { entriesThatFind, generateTarget } from '../locate/generate-target.js';
import type { PageContext } from '../steps/context.js';
import { marksOf, recordEntry, saysMoreThan } from './record-marks.js';
import { MIN_VALUE_LENGTH, reference, type Sentence } from './sentence.js';

export interface LastingTarget {
  target: Target;
  /** The sentence leads to this control whatever the page's data is. */
  isFixed: boolean;
  /** The format in which the target has the sentence's dates. */
  dates?: string;
}

interface NamedRecord {
  record: PageRecord;
  entry?: TargetEntry;
  /** The control's own name has only a part of what the sentence says of it. */
  saysMore: boolean;
}

/** A number in brackets, or a short one that stands by itself, as a badge does. */
const COUNT = /\s*(?:\(\d[\d,.]*\+?\)|(?<![#\w.,/-])\d{1,3}\+?(?![\w.,/-]))\s*/g;

/** A fallback that lacks the task's value would find the same element whatever the value is. */
function withValues(target: Target, sentence: Sentence): Target {
  const name = (text?: string) => (text === undefined || text.includes('${') ? text : sentence.named(text));
  const entries = target.map((entry) => ({
    ...entry,
    value: /^(label|placeholder|text)$/.test(entry.by) ? (name(entry.value) ?? '') : entry.value,
    name: name(entry.name),
    has: name(entry.has),
    within: entry.within && withValues(entry.within, sentence),
  }));
  const templated = entries.filter((entry) => hasValues(JSON.stringify(entry)));
  return templated.length > 0 ? templated : entries;
}

function rowTexts(target: Target): string[] {
  return target.flatMap(({ has, within = [] }) => [...(has ? [has] : []), ...rowTexts(within)]);
}

/** "York" may be completed to "York, England", and never to "New York". */
function patternAround(value: Template, template: Template, isLabel: boolean): Template | undefined {
  const [before = '', after = ''] = template.split(value);
  // "Unfollow Ann Lee" must not stand in for "Follow Ann Lee".
  const lead = isLabel && !/\d/.test(before) ? before : '';
  // Where the name ended with the value, "Oak Lamp" must not find "Oak Lamp Shade".
  const end = /^[\s-]?\p{L}/u.test(after) ? '' : '(?![\\s-]?\\p{L})';
  if (lead === before) return `^${escapeRegex(lead)}${value}${end}`;
  return end ? value + end : undefined;
}

/** Entries for a name that has more in it than the sentence gives: the rest of a suggestion, or a live count. */
function looseEntries(
  { name, role }: Control,
  { kinds, isOneText }: Place,
  sentence: Sentence,
): TargetEntry[] {
  const template = sentence.named(name);
  if (sentence.accountsFor(template)) return [];
  const parts = parseTemplate(template);
  const [value, other] = parts.flatMap((part) => (typeof part === 'string' ? [] : `\${${part.name}}`));
  if (value && !other)
    return kinds.map((kind) => ({
      ...kind,
      has: value,
      matches: patternAround(value, template, isOneText && role !== 'option'),
    }));
  const begun = sentence.distinct.find(
    ({ text }) => text.length >= MIN_VALUE_LENGTH && name.startsWith(text),
  );
  if (begun && !value) return kinds.map((kind) => ({ ...kind, matches: `^${reference(begun)}` }));
  const counts = name.match(COUNT) ?? [];
  if (
    value ||
    counts.length === 0 ||
    !/\p{L}/u.test(name) ||
    counts.some((count) => hasWords(sentence.text, count.replace(/[()\s]/g, '')))
  )
    return [];
  const words = name.split(COUNT).map((each) => asTemplate(escapeRegex(each)));
  return kinds.map((kind) => ({ ...kind, matches: `^${words.join('[\\s\\d().,+]*')}$` }));
}

class Namer {
  private readonly name: Template;

  constructor(
    private readonly control: Control,
    private readonly intent: Intent,
    private readonly place: Place,
    private readonly sentence: Sentence,
    private readonly context: PageContext,
  ) {
    this.name = sentence.named(control.name);
  }

  async find(): Promise<LastingTarget> {
    const { control, intent, place, sentence, name } = this;
    const { browser, deadline } = this.context;
    const values = sentence.distinct.map(({ text }) => text);
    const generated = await generateTarget(control.element, browser.tab, intent, deadline, values);
    const plain = withValues(generated.target, sentence);
    const isField = intent === 'fill' || intent === 'select';
    const loose = isField ? [] : looseEntries(control, place, sentence);
    const [nearest] = place.records;
    const record = control.inList && nearest?.standing === 'sure' ? nearest : undefined;
    const compares = vocabulary.has('comparison', sentence.literal);

    // Where the sentence compares, or the box may be no record, one word of the sentence may be there by chance.
    const named = record || !isField ? this.namedRecord(record !== undefined && !compares) : undefined;
    const inRecord = named?.entry ? this.entriesIn(named.entry, loose) : [];
    // A suggestion is known by its own name, and anything in a row by that row.
    const isOwnName = hasValues(name) && !named?.record.isRow && !named?.saysMore;
    const found = await this.firstExact(isOwnName ? loose : [...inRecord, ...loose]);
    if (found) return { target: [found], isFixed: true };
    // Looked for anywhere in a record, the sentence's words could be found in another one.
    const isUnplaced = named?.record.standing === 'sure' && !isOwnName;

    // In "Status: Open" beside a button "Open", the value may mean the status, and another must not press "Delete".
    const mayBeChance =
      /^(button|link)$/.test(control.role) &&
      record === undefined &&
      sentence.distinct.some((value) => reference(value) === name) &&
      place.records.some(({ text }) => hasWords(text.replace(control.name, ' '), control.name));
    const isNamed = sentence.accountsFor(name) || sentence.mentions(control.name);
    const numbers = hasValues(name) || isNamed ? [] : (control.name.match(/\d+/g) ?? []);
    const hasOtherNumber = numbers.some((number) => sentence.isRelative || !sentence.says(number));
    const hasOtherRow = rowTexts(plain).some((has) => !sentence.accountsFor(has));
    const isOpen =
      generated.byPosition ||
      isUnplaced ||
      mayBeChance ||
      (hasOtherNumber && (sentence.isRelative || record !== undefined)) ||
      (record !== undefined && (compares ? hasOtherRow || !isNamed : hasOtherRow && !isField));
    return { target: plain, isFixed: !isOpen };
  }

  /** The nearest record that the sentence says something of. */
  private namedRecord(isAnyWordEnough: boolean): NamedRecord | undefined {
    const { control, place, sentence } = this;
    for (const record of place.records) {
      // In a box that stands alone, only the texts that may be its own data count.
      const text =
        record.standing === 'alone' ? record.parts.map((part) => part.text).join('\n') : record.text;
      const marks = marksOf({ ...record, text }, control.name, sentence);
      if (marks.some(({ isTelling }) => isTelling || isAnyWordEnough))
        return {
          record,
          entry: recordEntry(record, marks, control.name, sentence),
          saysMore:
            record.standing === 'sure' &&
            control.role !== 'option' &&
            saysMoreThan(control.name, record, marks, sentence),
        };
    }
    return undefined;
  }

  /** For the control inside this record, or for the record itself. */
  private entriesIn(record: TargetEntry, loose: TargetEntry[]): TargetEntry[] {
    const { place, name } = this;
    const [kind] = place.kinds;
    // In another state, the record may have another icon in the same place.
    if (place.byIcon && this.intent === 'click')
      return [record, { by: 'css', value: asTemplate(place.byIcon), within: [record] }];
    const exact: TargetEntry[] =
      name === ''
        ? []
        : [
            ...(kind?.by === 'role' ? [{ ...kind, name }] : []),
            { by: 'text', value: name },
            { by: 'label', value: name },
          ];
    // A name with a number in it is the record's own data.
    const own =
      /\d/.test(name) && !hasValues(name)
        ? [...loose, ...this.withAnyNumber(), ...exact]
        : [...exact, ...place.kinds];
    return [record, ...own.map((entry) => ({ ...entry, within: [record] }))];
  }

  /** Words beside the number may say what the control does: "Refund $40.00" must not stand in for "Pay $40.00". */
  private withAnyNumber(): TargetEntry[] {
    const { control, place, sentence } = this;
    const words = wordsBesideNumber(control.name);
    const isMonth =
      !words.includes(' ') &&
      dateReadings(control.name).length > dateReadings(control.name.replace(words, '')).length;
    const leads = control.name.startsWith(words);
    // After a number that is no amount, a link's words are a title or a unit, as in "#101 Login fails".
    const isData = place.isData || isMonth || !(leads || /\p{Sc}/u.test(control.name));
    const isLabel = place.isOneText && (control.role === 'button' || !isData);
    if (words === '' || !(isLabel || sentence.mentions(words))) return place.kinds;
    const pattern = asTemplate(escapeRegex(words));
    const matches = leads ? `^${pattern}\\P{L}` : `\\P{L}${pattern}$`;
    return place.kinds.map((kind) => ({ ...kind, matches }));
  }

  private async firstExact(entries: TargetEntry[]): Promise<TargetEntry | undefined> {
    const { browser, deadline } = this.context;
    const search = { tab: browser.tab, intent: this.intent, deadline };
    return (await entriesThatFind(this.control.element, entries, this.sentence.scope, search))[0];
  }
}

export async function lastingTarget(
  control: Control,
  intent: Intent,
  sentence: Sentence,
  context: PageContext,
): Promise<LastingTarget> {
  const place = await control.element.call(context.deadline, 'placeOf');
  const dates = sentence.dateFormatIn([control.name, ...place.records.map(({ text }) => text)].join('\n'));
  const spelled = sentence.withDatesAs(dates);
  const found = await new Namer(control, intent, place, spelled, context).find();
  const isDated = sentence.distinct.some(
    (value) => value.date && JSON.stringify(found.target).includes(reference(value)),
  );
  return { ...found, dates: isDated ? dates : undefined };
}
