// Reads a page by the sources that the lock has for an `ask`.
import { isDeepStrictEqual } from 'node:util';
import type { PageElement } from '../../browser/page/element.js';
import { callFrame } from '../../browser/page/injected-script.js';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { isRecord, type Json } from '../../core/json.js';
import { readTarget, type TargetEntry, type WrittenEntry } from '../../core/target.js';
import { collapseSpaces } from '../../core/text.js';
import { execPattern } from '../../core/values/pattern.js';
import { renderTarget } from '../../core/values/render.js';
import type { Scope } from '../../core/values/scope.js';
import type { SpotReading } from '../../injected/sources/read-sources.js';
import { hash, type StoredSource } from '../../lock/index.js';
import { ground, type Source } from './grounding.js';
import type { Part } from './parts.js';
import { type Wording, wordsAround } from './wordings.js';

export const CAPTURE = '(.+)';
const MOST_WORDS_OF_DATA = 5;

export interface SourceReading {
  /** A value for each row. Unset if the source does not fit this page. */
  values?: Json[];
  /** The text of each row's matches. */
  texts: string[][];
  /** Hashes of what is around. One for words that may be data starts with that of their place, and a colon. */
  near: string[];
}

/** Undefined unless the words on either side mark one place only: "by Stand by Me" has two. */
function cutOut(pattern: string, text: string): string | undefined {
  const [whole, value] = execPattern(pattern, text) ?? [];
  const marks = pattern.split(CAPTURE).filter((mark) => mark !== '^' && mark !== '$');
  const isUnclear =
    whole === undefined || marks.some((mark) => execPattern(`(?:${mark})[^]*(?:${mark})`, text));
  return isUnclear ? undefined : value;
}

export class SourceReader {
  constructor(
    private readonly roots: [PageElement, ...PageElement[]],
    private readonly question: string,
    /** The values and numbers by which the question names what it is about. */
    private readonly subjects: string[],
    private readonly hints: Pick<Source, 'locale' | 'format'>,
    private readonly scope: Scope,
    private readonly deadline: () => Deadline,
  ) {}

  private get refs() {
    return this.roots.map(({ ref }) => ref);
  }

  findSources(text: string, values: string[]) {
    return callFrame(
      this.roots[0].frame,
      this.deadline(),
      'findSources',
      this.refs,
      text,
      values,
      this.question,
    );
  }

  findList(rows: string[][][]) {
    return callFrame(this.roots[0].frame, this.deadline(), 'findList', this.refs, rows);
  }

  async pageLayout(): Promise<string> {
    return hash(await callFrame(this.roots[0].frame, this.deadline(), 'layoutOf', this.refs), 8);
  }

  /** A reading for each source. One that names a value which this task lacks finds nothing. */
  async read(
    each: WrittenEntry | undefined,
    sources: StoredSource[],
    column: Part,
  ): Promise<SourceReading[]> {
    const render = (entry?: WrittenEntry): TargetEntry | undefined =>
      entry === undefined ? undefined : renderTarget(readTarget(entry), this.scope)[0];
    try {
      const spots = sources.map(({ from, attr }) => ({ from: render(from), attr }));
      const readings = await callFrame(
        this.roots[0].frame,
        this.deadline(),
        'readSources',
        this.refs,
        render(each),
        spots,
        this.question,
        this.subjects,
      );
      return readings.map((reading, index) => this.convert(reading, sources[index] ?? {}, column));
    } catch (error) {
      if (error instanceof TaskError && error.code === 'BAD_VALUE')
        return sources.map(() => ({ texts: [], near: [] }));
      throw error;
    }
  }

  /** Converts as the model's own answer is converted, so that both give the same values. */
  private convert(
    { texts, near, captions, title }: SpotReading,
    source: StoredSource,
    { schema }: Part,
  ): SourceReading {
    const { pattern } = source;
    const leaf = isRecord(schema.items) ? schema.items : schema;
    const wordings = [
      ...(title === undefined ? [] : [['title', title] satisfies Wording]),
      ...captions.map((words): Wording => ['caption', words]),
      ...texts
        .flat()
        .map(collapseSpaces)
        .flatMap((text) => wordsAround(text, pattern && cutOut(pattern, text), leaf, this.hints)),
    ];
    // A number among such words is data, unless the question has it, as in "the Q1 total".
    const asked: string[] = this.question.match(/\d+/g) ?? [];
    const slots = wordings.map(([slot, words]) => {
      const own = hash(
        words.replace(/\d+|[.,\s]+/g, (each) => (asked.includes(each) ? '#' : '')),
        4,
      );
      // A name before a value may prove to be data. A unit or a sentence always bears on what the value means.
      const mayBeData =
        slot === 'caption' ||
        slot === 'title' ||
        (slot !== 'around' && words.trim().split(' ').length <= MOST_WORDS_OF_DATA);
      return hash([slot, source.from, pattern], 4) + (mayBeData ? ':' : '') + own;
    });
    const reading = { texts, near: [...new Set([...near.map((each) => hash(each, 6)), ...slots])] };
    try {
      const values = texts.map((matches) => {
        const read = matches
          .map((match) => this.valueOf(collapseSpaces(match), pattern, leaf))
          .filter((value) => value !== null);
        if (schema.items) return read;
        return read.every((value) => isDeepStrictEqual(value, read[0])) ? (read[0] ?? null) : undefined;
      });
      return values.every((value) => value !== undefined) ? { ...reading, values } : reading;
    } catch (error) {
      if (error instanceof TaskError) return reading;
      throw error;
    }
  }

  private valueOf(whole: string, pattern: string | undefined, leaf: Json): Json {
    const text = pattern ? cutOut(pattern, whole) : whole;
    if (text === undefined) throw new TaskError('BAD_VALUE', 'The text does not fit the pattern.');
    return ground(text, leaf, { ...this.hints, text, links: new Set([text]) });
  }
}
