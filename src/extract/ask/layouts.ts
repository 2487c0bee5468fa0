// One layout's sources: what they give on this page, and how to find them from a model's answer.
import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../core/json.js';
import { type TargetEntry, type WrittenEntry, writeTarget } from '../../core/target.js';
import { collapseSpaces, escapeRegex } from '../../core/text.js';
import type { Candidates } from '../../injected/sources/find-sources.js';
import { templatedEntry } from '../../locate/generate-target.js';
import type { StoredLayout, StoredSource, Values } from '../../lock/index.js';
import { isNothing } from './grounding.js';
import { assemble, columnsOf, type Part, rowsOf, valueAt } from './parts.js';
import { CAPTURE, type SourceReader, type SourceReading } from './source-reader.js';

const LONGEST_MARK = 20;

/** A place that has had this many different words holds data, and not a label. */
const WORDINGS_OF_DATA = 3;

function isKnown(thing: string, known: string[]): boolean {
  const [place, words] = thing.split(':');
  return (
    known.includes(thing) ||
    (words !== undefined && known.filter((each) => each.startsWith(`${place}:`)).length >= WORDINGS_OF_DATA)
  );
}

interface ColumnReading {
  column: Part;
  sources: (SourceReading & { source: StoredSource })[];
}

const cellsOf = (value: Json, part: Part, column: Part) =>
  rowsOf(value, part).map((row) => valueAt(row, column));

/** A layout, as it reads the present page. */
export class LayoutReading {
  private constructor(
    readonly layout: StoredLayout,
    private readonly part: Part,
    private readonly columns: ColumnReading[],
  ) {}

  static async of(layout: StoredLayout, part: Part, reader: SourceReader): Promise<LayoutReading> {
    const columns = columnsOf(part).map(async (column) => {
      const stored = layout.fields[column.name] ?? [];
      const readings = await reader.read(layout.each, stored, column);
      return {
        column,
        sources: readings.map((reading, index) => ({ ...reading, source: stored[index] ?? {} })),
      };
    });
    return new LayoutReading(layout, part, await Promise.all(columns));
  }

  get findsNothing(): boolean {
    return this.columns.every(({ sources }) => sources.every(({ texts }) => texts.flat().length === 0));
  }

  /** Undefined unless every source is there, among things that it has been seen among, and they all agree. */
  get value(): Json | undefined {
    const agree = ({ sources }: ColumnReading) =>
      sources.length > 0 &&
      sources.every((each) => this.fits(each) && isDeepStrictEqual(each.values, sources[0]?.values));
    if (!this.columns.every(agree)) return undefined;
    const { schema } = this.part;
    const cellsBy = new Map(
      this.columns.map(({ column, sources }) => [column.name, sources[0]?.values ?? []]),
    );
    const [cells = []] = cellsBy.values();
    const rows = cells.map((_, row) =>
      assemble(schema.items ?? schema, (name) => cellsBy.get(name)?.[row] ?? null),
    );
    const value = schema.items ? rows.filter((row) => row !== null) : (rows[0] ?? null);
    return isNothing(value) ? undefined : value;
  }

  /** The layout with only the sources that give the model's answer. Undefined if a field has none. */
  narrowedTo(answer: Json): StoredLayout | undefined {
    const kept = this.columns.map(({ column, sources }) => ({
      column,
      sources: sources.filter(({ values }) => isDeepStrictEqual(values, cellsOf(answer, this.part, column))),
    }));
    if (isNothing(answer) || kept.some(({ sources }) => sources.length === 0)) return undefined;
    const fields = kept.map(({ column, sources }) => [column.name, sources.map(({ source }) => source)]);
    const near = [...this.layout.near];
    for (const thing of kept.flatMap(({ sources }) => sources.flatMap((each) => each.near)))
      if (!isKnown(thing, near)) near.push(thing);
    return {
      ...this.layout,
      fields: Object.fromEntries(fields),
      near: near.sort(),
    };
  }

  /** The page is one that it would have read, and it gives something else than the model. */
  contradicts(answer: Json): boolean {
    const reads = ({ sources }: ColumnReading) =>
      sources.some((each) => this.fits(each) && !each.values?.every(isNothing));
    return this.columns.every(reads) && !this.narrowedTo(answer);
  }

  private fits({ values, near }: SourceReading): boolean {
    return values !== undefined && near.every((each) => isKnown(each, this.layout.near));
  }
}

/** A pattern for the part of a text that lies between the words on either side of it. */
function patternFor(whole: string, text: string, values: Values): string | undefined {
  const [before, after, again] = collapseSpaces(whole).split(text);
  if (before === undefined || after === undefined || again !== undefined) return undefined;
  const [start, end] = [/\S+ ?$/.exec(before)?.[0] ?? '', /^ ?\S+/.exec(after)?.[0] ?? ''];
  if (start.length > LONGEST_MARK || end.length > LONGEST_MARK) return undefined;
  // With its digits taken out, a secret or a value would no longer be known for one.
  if (values.template(whole) === undefined || [start, end].some((words) => values.template(words) !== words))
    return undefined;
  const mark = (words: string) => escapeRegex(words).replace(/\d+/g, '\\d+');
  return `${start ? `(?<!\\S)${mark(start)}` : '^'}${CAPTURE}${end ? `${mark(end)}(?!\\S)` : '$'}`;
}

export interface Lesson {
  /** The model's answer for the part, converted, and as it was copied from the page. */
  answer: Json;
  copied: Json;
  values: Values;
  /** The question may compare things, so a position proves nothing and any other source needs more pages. */
  mayCompare: boolean;
}

/** With templates for the task's values. Undefined if it would hold a secret. */
function written(entry: TargetEntry, values: Values): WrittenEntry | undefined {
  const templated = templatedEntry(entry, (text) => values.template(text));
  return templated && writeTarget([templated])[0];
}

/** Sources that give exactly the model's answer on this page, if there are any. */
export async function findLayout(
  part: Part,
  lesson: Lesson,
  reader: SourceReader,
): Promise<StoredLayout | undefined> {
  const { answer, copied, values, mayCompare } = lesson;
  const columns = columnsOf(part);
  const textsOf = (row: Json, column: Part) =>
    [valueAt(row, column)].flat().filter((each) => typeof each === 'string');
  const rows = rowsOf(copied, part).map((row) => columns.map((column) => textsOf(row, column)));
  // One item does not show where an item ends.
  const list = part.schema.items && rows.length > 1 ? await reader.findList(rows) : undefined;
  const each = list && written(list.each, values);
  if (part.schema.items && each === undefined) return undefined;
  const found = list?.columns ?? [await reader.findSources(rows[0]?.[0]?.[0] ?? '', values.texts)];

  async function firstThatFits(candidates: Candidates, column: Part, index: number): Promise<StoredSource[]> {
    const row = rows.findIndex((cells) => cells[index]?.length);
    for (const { from, attr, doubt } of candidates) {
      const plain: StoredSource = {
        from: from && written(from, values),
        attr,
        doubtful: doubt || mayCompare ? true : undefined,
      };
      if ((from && plain.from === undefined) || (doubt === 'position' && mayCompare)) continue;
      const isRight = (reading?: SourceReading) =>
        isDeepStrictEqual(reading?.values, cellsOf(answer, part, column));
      const [whole] = await reader.read(each, [plain], column);
      if (isRight(whole)) return [plain];
      const pattern = patternFor(whole?.texts[row]?.[0] ?? '', rows[row]?.[index]?.[0] ?? '', values);
      if (pattern && isRight((await reader.read(each, [{ ...plain, pattern }], column))[0]))
        return [{ ...plain, pattern }];
    }
    return [];
  }

  const fields = columns.map(async (column, index) => {
    const sources = await Promise.all(
      (found[index] ?? []).map((candidates) => firstThatFits(candidates, column, index)),
    );
    return [column.name, sources.flat()] as const;
  });
  const layout = { each, fields: Object.fromEntries(await Promise.all(fields)), near: [], agreed: [] };
  return (await LayoutReading.of(layout, part, reader)).narrowedTo(answer);
}
