// Names a control by what the sentence says of it, so that the name holds on another day and for other values.

import type { Control } from '../browser/queries/digest.js';
import { query } from '../browser/queries/query.js';
import type { Intent, Target, TargetEntry } from '../core/target.js';
import { escapeRegex, hasWords, nameKey } from '../core/text.js';
import { renderTarget } from '../core/values/render.js';
import { asTemplate, hasValues, parseTemplate, type Template } from '../core/values/template.js';
import { pageVocabulary, vocabulary } from '../core/words/index.js';
import type { Place } from '../injected/targets/place.js';
import { generateTarget } from '../locate/generate-target.js';
import type { PageContext } from '../steps/context.js';
import { MIN_VALUE_LENGTH, reference, type Sentence } from './sentence.js';

export interface LastingTarget {
  target: Target;
  /** The sentence leads to this control whatever the page's data is. */
  isFixed: boolean;
  /** The format in which the target has the sentence's dates. */
  dates?: string;
}

const LONGEST_PHRASE = 5;
const MOST_PHRASES = 6;
const NUMBER = /[\s\d().,+]*\d[\s\d().,+]*/;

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

/** The author's words that a record has, longest first. */
function phrasesIn({ text, cells }: NonNullable<Place['record']>, sentence: Sentence): string[] {
  const words = sentence.literal.match(/[\p{L}\p{N}](?:[\p{L}\p{N}.@_-]*[\p{L}\p{N}])?/gu) ?? [];
  const runs = words.flatMap((_, start) =>
    Array.from({ length: LONGEST_PHRASE }, (_, more) => words.slice(start, start + more + 1).join(' ')),
  );
  const said = [
    ...cells.filter((cell) => sentence.mentions(cell)),
    ...runs.filter((run) => sentence.says(run)),
  ];
  return [...new Set(said)]
    .filter((phrase) => !pageVocabulary.is('stopWord', phrase.toLowerCase()) && hasWords(text, phrase))
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_PHRASES);
}

/** Entries for a name that has more in it than the sentence gives: the rest of a suggestion, or a live count. */
function looseEntries(name: string, kinds: TargetEntry[], sentence: Sentence): TargetEntry[] {
  const template = sentence.named(name);
  if (sentence.accountsFor(template)) return [];
  const parts = parseTemplate(template);
  const [value, other] = parts.flatMap((part) => (typeof part === 'string' ? [] : `\${${part.name}}`));
  // "York" may be completed to "York, England", and never to "New York".
  if (value && !other)
    return kinds.map((kind) => ({
      ...kind,
      has: value,
      matches: template.startsWith(value) ? `^${value}` : undefined,
    }));
  const begun = sentence.distinct.find(
    ({ text }) => text.length >= MIN_VALUE_LENGTH && name.startsWith(text),
  );
  if (begun && !value) return kinds.map((kind) => ({ ...kind, matches: `^${reference(begun)}` }));
  if (value || !NUMBER.test(name) || !/\p{L}/u.test(name)) return [];
  const words = name.split(NUMBER).map((each) => asTemplate(escapeRegex(each)));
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
    const loose = isField ? [] : looseEntries(control.name, place.kinds, sentence);
    const record = control.inList ? place.record : undefined;

    const byValues = hasValues(name) ? undefined : await this.inRecordWith(this.valuesIn(record), loose);
    const found = byValues ?? (await this.firstExact(loose));
    if (found) return { target: [found], isFixed: true };

    const isNamed = sentence.accountsFor(name) || sentence.mentions(control.name);
    const compares = vocabulary.has('comparison', sentence.literal);
    const hasOtherNumber = /\d/.test(name.replace(/\$\{.*?\}/g, '')) && !isNamed && !hasValues(name);
    const hasOtherRow = rowTexts(plain).some((has) => !sentence.accountsFor(has));
    const isOpen =
      generated.byPosition ||
      (hasOtherNumber && (sentence.isRelative || record !== undefined)) ||
      (record !== undefined && (compares ? hasOtherRow || !isNamed : hasOtherRow && !isField));
    if (!isOpen || !record) return { target: plain, isFixed: !isOpen };

    // Where the sentence compares, one word of it may be in the winner's row by chance.
    const phrases = phrasesIn(record, sentence).filter((phrase) => !compares || /[\s\d]/.test(phrase));
    const byWords = await this.inRecordWith(
      phrases.map((phrase) => ({ has: asTemplate(phrase) })),
      loose,
    );
    return { target: byWords ? [byWords] : plain, isFixed: byWords !== undefined };
  }

  /** A record that has two of the values must have both. */
  private valuesIn(record: Place['record']): Pick<TargetEntry, 'has' | 'matches'>[] {
    const [first, second] = this.sentence.distinct.filter(({ text }) =>
      text.length >= MIN_VALUE_LENGTH
        ? hasWords(record?.text ?? '', text)
        : record?.cells.some((cell) => nameKey(cell) === nameKey(text)),
    );
    if (!first) return [];
    const has = reference(first);
    return [...(second ? [{ has, matches: `(?<![\\w.])${reference(second)}(?!\\w)` }] : []), { has }];
  }

  /** The control inside the record that one of these narrowings tells from all others, or that record itself. */
  private inRecordWith(
    narrowings: Pick<TargetEntry, 'has' | 'matches'>[],
    loose: TargetEntry[],
  ): Promise<TargetEntry | undefined> {
    const { place, name, control } = this;
    const [kind] = place.kinds;
    const exact: TargetEntry[] =
      name === ''
        ? []
        : [
            ...(kind?.by === 'role' ? [{ ...kind, name }] : []),
            { by: 'text', value: name },
            { by: 'label', value: name },
          ];
    const own = /\d/.test(control.name) ? [...loose, ...place.kinds, ...exact] : [...exact, ...place.kinds];
    const records = narrowings.flatMap(
      (each) => place.record?.kinds.slice(0, 2).map((box) => ({ ...box, ...each })) ?? [],
    );
    return this.firstExact(
      records.flatMap((record) => [record, ...own.map((entry) => ({ ...entry, within: [record] }))]),
    );
  }

  private async firstExact(entries: TargetEntry[]): Promise<TargetEntry | undefined> {
    if (entries.length === 0) return undefined;
    const { browser, deadline } = this.context;
    const found = await query(browser.tab, renderTarget(entries, this.sentence.scope), this.intent, deadline);
    return entries.find(
      (_, index) => found[index]?.elements.map(({ ref }) => ref).join() === this.control.element.ref,
    );
  }
}

export async function lastingTarget(
  control: Control,
  intent: Intent,
  sentence: Sentence,
  context: PageContext,
): Promise<LastingTarget> {
  const place = await control.element.call(context.deadline, 'placeOf');
  const dates = sentence.dateFormatIn(`${control.name}\n${place.record?.text ?? ''}`);
  const spelled = sentence.withDatesAs(dates);
  const found = await new Namer(control, intent, place, spelled, context).find();
  const isDated = sentence.distinct.some(
    (value) => value.date && JSON.stringify(found.target).includes(reference(value)),
  );
  return { ...found, dates: isDated ? dates : undefined };
}
