// Stands in for the model on pages like those that it has read, and learns from each page that it does read.
import { isDeepStrictEqual } from 'node:util';
import { Deadline } from '../../core/deadline.js';
import type { Json } from '../../core/json.js';
import { hasWords } from '../../core/text.js';
import { namesIn } from '../../core/values/template.js';
import { vocabulary } from '../../core/words/index.js';
import {
  hash,
  type StoredAsk,
  type StoredLayout,
  type StoredPart,
  stepKey,
  Values,
} from '../../lock/index.js';
import type { StepContext } from '../../steps/context.js';
import type { AskField } from './ask-field.js';
import { isNothing } from './grounding.js';
import { findLayout, LayoutReading } from './layouts.js';
import { assemble, type Part, partsOf, valueAt } from './parts.js';
import type { SourceReader } from './source-reader.js';

/** On how many different pages the model must agree with a layout, in a batch or where its sources are doubtful. */
const PAGES_TO_PROVE = 3;
const MOST_AGREED = 8;
const MOST_LAYOUTS = 4;
const MOST_ABSENT = 16;
/** With more kinds of surroundings than this, the value stands in free text. */
const MOST_NEAR = 100;

const questionOf = (sample: string) => sample.split(':')[0];

export class LockedAsk {
  private readonly key: string;
  private readonly parts: Part[];

  constructor(
    private readonly name: string,
    private readonly field: AskField,
    private readonly reader: SourceReader,
    private readonly context: StepContext,
  ) {
    this.key = stepKey(context.spec, context.step);
    this.parts = partsOf(field.schema);
  }

  private get stored(): StoredAsk | undefined {
    return new Map(Object.entries(this.context.task.lock.recall('fields', this.key) ?? {})).get(this.name);
  }

  /** Undefined if the model has to be asked. One task asks at a time, for as long as each answer teaches something. */
  async read(): Promise<Json | undefined> {
    const { task, spec, model, clock } = this.context;
    for (let stored = this.stored; stored !== 'each run'; stored = this.stored) {
      const value = stored && (await this.readBy(stored));
      if (value !== undefined || !model) return value;
      const turn = `${this.key} ${this.name} ${hash(stored ?? '', 8)}`;
      await task.lock.awaitTurn(turn, new Deadline(spec.limits.task / 2, this.context.deadline.signal));
      clock.restart();
      if (isDeepStrictEqual(this.stored, stored)) break;
    }
    return undefined;
  }

  /** A page may draw its data late. Fields that must be there get a part of the step's time, and the model has the rest. */
  private async readOnceDrawn(stored: Record<string, StoredPart>): Promise<LayoutReading[][]> {
    const { deadline, browser } = this.context;
    const patience = deadline.within(this.field.optional ? 0 : deadline.left / 3);
    for (;;) {
      const byPart = await Promise.all(this.parts.map((part) => this.readingsOf(stored[part.name], part)));
      const isMissing = byPart.flat().length > 0 && byPart.flat().every(({ findsNothing }) => findsNothing);
      if (!isMissing || !(await patience.poll())) return byPart;
      await browser.tab.settler.beforeRead(patience);
    }
  }

  private async readBy(stored: Record<string, StoredPart>): Promise<Json | undefined> {
    const values = new Map<string, Json>();
    const used: LayoutReading[][] = [];
    const byPart = await this.readOnceDrawn(stored);
    for (const [index, part] of this.parts.entries()) {
      const readings = byPart[index] ?? [];
      const fitting = readings.filter(({ value }) => value !== undefined);
      const [first] = fitting;
      if (first) used.push(fitting);
      else if (!(await this.isKnownAbsent(stored[part.name], readings))) return undefined;
      if (fitting.some(({ value }) => !isDeepStrictEqual(value, first?.value))) return undefined;
      values.set(part.name, first?.value ?? (part.schema.items ? [] : null));
    }
    const value = assemble(this.field.schema, (name) => values.get(name) ?? null);
    const subject = await this.subject();
    return used.every((readings) => readings.some(({ layout }) => this.isProven(layout, value, subject)))
      ? value
      : undefined;
  }

  private readingsOf(stored: StoredPart | undefined, part: Part): Promise<LayoutReading[]> {
    return Promise.all((stored?.layouts ?? []).map((layout) => LayoutReading.of(layout, part, this.reader)));
  }

  private async isKnownAbsent(stored: StoredPart | undefined, readings: LayoutReading[]): Promise<boolean> {
    return (
      stored?.absent !== undefined &&
      readings.every(({ findsNothing }) => findsNothing) &&
      stored.absent.includes(await this.reader.pageLayout())
    );
  }

  /** What the page says that it is about. */
  private async subject(): Promise<string> {
    const { browser, deadline } = this.context;
    return namesIn(this.field.ask).length > 0
      ? (await browser.tab.call(deadline, 'mainHeadings')).join('\n')
      : '';
  }

  /** The question's values that neither the sources nor the page's subject account for. They may change what is asked. */
  private openValues(layout: StoredLayout, subject: string): string[] {
    const named = namesIn(JSON.stringify(layout.fields));
    const texts = namesIn(this.field.ask).flatMap((name) =>
      named.includes(name) ? [] : this.context.scope.text(`\${${name}}`),
    );
    return texts.filter((text) => !hasWords(subject, text));
  }

  private sampleOf(layout: StoredLayout, value: Json, subject: string): string {
    const { redact } = this.context.secrets;
    return [this.openValues(layout, subject), value]
      .map((each) => hash(redact(JSON.stringify(each)), 6))
      .join(':');
  }

  private isProven(layout: StoredLayout, value: Json, subject: string): boolean {
    const { scope, model } = this.context;
    const { agreed, fields } = layout;
    const sample = this.sampleOf(layout, value, subject);
    if (agreed.includes(sample)) return true;
    const isBatch =
      model !== undefined && (Object.keys(scope.row ?? {}).length > 0 || scope.item !== undefined);
    const isDoubtful = Object.values(fields).some((sources) => sources.every(({ doubtful }) => doubtful));
    const questions = new Set(agreed.map(questionOf));
    const isSameQuestion = questions.has(questionOf(sample)) || questions.size >= PAGES_TO_PROVE;
    return isSameQuestion && agreed.length >= (isBatch || isDoubtful ? PAGES_TO_PROVE : 1);
  }

  /** `copied` is the answer as the page writes it. `isPicked` says that the model had to choose among the page's data. */
  async learn(answer: Json, copied: Json, isPicked: boolean): Promise<void> {
    const { stored, name, key } = this;
    if (stored === 'each run') return;
    const parts = isPicked
      ? [undefined]
      : await Promise.all(
          this.parts.map((part) => this.learnPart(part, stored?.[part.name], answer, copied)),
        );
    const known = parts.filter((part) => part !== undefined);
    if (known.length === parts.length && known.every(([, { layouts }]) => layouts.length === 0)) return;
    const { lock } = this.context.task;
    lock.note('fields', key, {
      ...lock.recall('fields', key),
      [name]: known.length < parts.length ? 'each run' : Object.fromEntries(known),
    });
  }

  /** Undefined where the answers do not follow from the layout. */
  private async learnPart(
    part: Part,
    stored: StoredPart = { layouts: [] },
    whole: Json,
    copied: Json,
  ): Promise<[string, StoredPart] | undefined> {
    const { field, reader, context } = this;
    const answer = valueAt(whole, part);
    const readings = await this.readingsOf(stored, part);
    if (readings.some((reading) => reading.contradicts(answer))) return undefined;
    if (isNothing(answer)) {
      // Until it has been found somewhere, nothing shows where it would be.
      const isAbsent =
        readings.length > 0 &&
        readings.every(({ findsNothing }) => findsNothing) &&
        namesIn(field.ask).length === 0;
      const absent = isAbsent
        ? [...new Set(stored.absent).add(await reader.pageLayout())].slice(0, MOST_ABSENT)
        : stored.absent;
      return [part.name, { ...stored, absent }];
    }

    const subject = await this.subject();
    const agreeing = (layout: StoredLayout) => ({
      ...layout,
      agreed: [...new Set(layout.agreed).add(this.sampleOf(layout, whole, subject))].slice(0, MOST_AGREED),
    });
    const narrowed = readings.map((reading) => reading.narrowedTo(answer));
    const layouts = stored.layouts.map((layout, index) =>
      narrowed[index] ? agreeing(narrowed[index]) : layout,
    );
    if (layouts.some(({ near }) => near.length > MOST_NEAR)) return undefined;
    if (narrowed.some(Boolean)) return [part.name, { ...stored, layouts }];
    // Every page has had a layout of its own.
    if (layouts.length >= MOST_LAYOUTS && layouts.every(({ agreed }) => agreed.length < 2)) return undefined;
    const values = new Values(context.scope, [{ by: 'text', value: field.ask }], context.secrets.redact);
    const mayCompare = vocabulary.has('comparison', field.ask);
    const found = await findLayout(
      part,
      { answer, copied: valueAt(copied, part), values, mayCompare },
      reader,
    );
    return [
      part.name,
      { ...stored, layouts: found ? [...layouts, agreeing(found)].slice(-MOST_LAYOUTS) : layouts },
    ];
  }
}
