// The keys that make a spec a batch job.
import type { Retries } from '../../core/batch.js';
import {
  byKey,
  byKind,
  checks,
  convert,
  duration,
  flag,
  integer,
  literal,
  object,
  optional,
  refine,
  required,
  type Shape,
} from '../../core/shape.js';
import type { Position } from '../../core/source.js';
import type { SourceNode } from '../../core/spec-reader.js';
import { LONGEST_DURATION, parseDuration } from '../../core/values/duration.js';
import { SITEMAP } from './crawl-shapes.js';

type WrittenSource =
  | { file: string; sheet?: string; encoding?: string }
  | { from: string; field: string }
  | { items: SourceNode[] }
  | { isCrawl: true };

export interface WrittenRows {
  source: WrittenSource;
  at: Position;
}

const path = refine(literal, (written) =>
  written.includes('${')
    ? 'Rows are read before the run, so this path cannot hold a `${…}` value. Choose a file with --rows.'
    : undefined,
);

const source = byKind<WrittenSource>({
  scalar: convert(path, (file) => ({ file })),
  list: { schema: { type: 'array', minItems: 1 }, read: ({ items }) => ({ items }) },
  // A sitemap's address may hold values, so it is read with the steps.
  map: byKey(
    ['sitemap'],
    { ...SITEMAP, read: (): WrittenSource => ({ isCrawl: true }) },
    byKey(
      ['from', 'field'],
      object({
        from: required(path, 'Another spec, which runs first.'),
        field: required(literal, "The list in that spec's data whose items are the rows."),
      }),
      object({
        file: required(path, 'A CSV, TSV, XLSX, JSON, JSONL, YAML or text file.'),
        sheet: optional(literal, "A workbook's sheet, by name or by number from 1."),
        encoding: optional(literal, 'The encoding of a file that is not UTF-8, such as gbk or windows-1252.'),
      }),
    ),
  ),
});

const RATE = /^(\d+(?:\.\d+)?) ?\/ ?(\d*) ?(s|m|h|d)$/;

/** Read as the milliseconds between two starts. */
const rate: Shape<number> = refine(
  {
    schema: { title: 'starts per time, such as 30/m, 2/s or 1/10s', type: 'string', pattern: RATE.source },
    read(node) {
      const [, starts, count, unit] = RATE.exec(node.text) ?? [];
      const each = unit === 'd' ? LONGEST_DURATION : (parseDuration(`1${unit}`) ?? 0);
      return (each * Number(count || 1)) / Number(starts);
    },
  },
  (ms) => (ms > 0 && ms <= LONGEST_DURATION ? undefined : 'Write a rate of at least one start a day.'),
);

const retries = byKind<Partial<Retries>>({
  scalar: convert(integer(0), (max) => ({ max })),
  map: object({
    max: required(integer(0), 'How many more times to try.'),
    delay: optional(duration, 'How long to wait before each retry. Default: no wait.'),
    when: optional(checks, 'Retry only if these checks pass on the page where the attempt ended.'),
  }),
});

export const BATCH_HEAD = {
  rows: optional(
    convert(source, (read, { at }): WrittenRows => ({ source: read, at })),
    'One task per row: a file, a list, `{ sitemap }`, or `{ from, field }` for the result of another spec.',
  ),
  concurrency: optional(integer(1), "How many of this spec's rows may run at once, under `--workers`."),
  rate: optional(rate, 'How often a task may start, such as 30/m. Starts are evenly spaced.'),
  repeatable: optional(flag, 'Doing a task twice does no harm, so one that was interrupted may run again.'),
};

/** Read after the steps, so that `when` may use what they extract. */
export const BATCH_BODY = {
  retries: optional(retries, 'How many times to retry a task that did not pass, from the start. Default: 0.'),
};
