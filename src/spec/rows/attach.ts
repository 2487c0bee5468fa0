// Gives the specs of a project their rows.

import { dirname, resolve } from 'node:path';
import type { RowFile, RowSource, Rows } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import { type Confinement, whyOutOfReach } from '../../core/files/confinement.js';
import type { Position, Problem } from '../../core/source.js';
import type { Spec } from '../../core/spec.js';
import { noSuchFile, shownPath, statOf } from '../files.js';
import type { ProjectOptions } from '../options.js';
import { segmentsOf } from '../references.js';
import type { Findings } from '../scope.js';
import { asTyped } from '../vars.js';
import { code, sentences, suggestion } from '../wording.js';

export interface ReadSpec {
  spec: Spec;
  findings: Findings;
}

type RowFlags = Pick<ProjectOptions, 'rows' | 'sheet' | 'encoding'>;

const beside = ({ file }: Spec, path: string) => resolve(dirname(file), path.replaceAll('\\', '/'));

/** A YAML file of rows is no spec, though it may lie among them. */
export function rowFilesOf(all: ReadSpec[], { rows }: RowFlags, cwd: string): string[] {
  const named = all.flatMap(({ spec, findings: { rows: written } }) =>
    written && 'file' in written.source ? beside(spec, written.source.file) : [],
  );
  return rows === undefined ? named : [...named, resolve(cwd, rows)];
}

export class RowBinder {
  readonly problems: Problem[] = [];
  /** Each spec after the one that its rows come from. */
  readonly specs: ReadSpec[] = [];

  /** `load` gives one object for each file. */
  constructor(
    private readonly cwd: string,
    private readonly load: (file: string) => ReadSpec | undefined,
    private readonly confinement?: Confinement,
  ) {}

  /** `--rows` goes to the specs that have or use rows, or to the only spec. */
  bindAll(selected: ReadSpec[], { rows, sheet, encoding }: RowFlags): void {
    const users = selected.filter(
      ({ findings }) => findings.rows || findings.columns.size > 0 || selected.length === 1,
    );
    if (rows === undefined && (sheet ?? encoding) !== undefined)
      this.refuse('--sheet and --encoding describe the file of --rows. In a spec, write them under `rows`.');
    if (rows !== undefined && selected.length > 0 && users.length === 0)
      this.refuse('--rows is given, but no spec has `rows` or uses `${row.COLUMN}`.');
    const given =
      rows === undefined ? undefined : this.fileSource(rows, resolve(this.cwd, rows), { sheet, encoding });
    if (rows !== undefined && !given) return;
    for (const read of selected) this.bind(read, [], users.includes(read) ? given : undefined);
  }

  /** Reads every row once, so that a mistake in the last is known before the first has run. */
  async check(): Promise<void> {
    for (const { rows } of this.specs.map(({ spec }) => spec)) {
      if (!rows || rows.source.kind === 'result' || rows.source.kind === 'crawl') continue;
      const { readRows } = await import('./read.js');
      try {
        for await (const _ of readRows(rows));
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        this.problems.push(...error.problems);
      }
    }
  }

  private bind(read: ReadSpec, waiting: ReadSpec[], given?: RowFile): void {
    if (this.specs.includes(read)) return;
    const { spec, findings } = read;
    const source = given ?? this.writtenSource(read, waiting);
    // The file's pages take the place of those that a crawl would find.
    if (given) spec.crawl = undefined;
    const secret = findings.secretColumns;
    const uses = new Map([...secret.map((name) => [name, spec.at] as const), ...findings.columns]);
    const columns: Rows['columns'] = [...uses].map(([name, at]) => ({ name, at }));
    if (source) spec.rows = { source, at: given ? undefined : findings.rows?.at, columns, secret };
    else if (!findings.rows) {
      for (const [name, at] of findings.columns)
        this.refuse(
          `This spec has no rows to take ${code(name)} from. Add \`rows: FILE\`, or pass --rows FILE.`,
          at,
        );
    }
    // Failures that belong to no line quote the first, which may be the one with every row's secrets.
    if (source?.kind === 'list') spec.at = { ...spec.at, source: '' };
    this.specs.push(read);
  }

  private writtenSource(read: ReadSpec, waiting: ReadSpec[]): RowSource | undefined {
    const { spec, findings } = read;
    if (!findings.rows) return undefined;
    const { source, at } = findings.rows;
    if ('isCrawl' in source) return { kind: 'crawl' };
    if ('items' in source) return { kind: 'list', items: source.items.map(asTyped) };
    const file = beside(spec, 'file' in source ? source.file : source.from);
    const outOfReach = whyOutOfReach(this.confinement, file);
    if (outOfReach) return this.refuse(outOfReach, at);
    if ('file' in source) return this.fileSource(source.file, file, source, at);

    if (!statOf(file)?.isFile()) return this.refuse(noSuchFile(source.from, file), at);
    const origin = this.load(file);
    if (!origin) return undefined;
    if (origin === read || waiting.includes(origin))
      return this.refuse(`Specs cannot take their rows from each other in a circle.`, at);
    const { data, dataIncomplete } = origin.findings;
    const [name = ''] = segmentsOf(source.field);
    if (!data.has(name) && !dataIncomplete && origin.spec.steps.length > 0) {
      const advice = suggestion(name, [...data], 'It extracts');
      return this.refuse(sentences(`${origin.spec.path} extracts nothing named ${code(name)}.`, advice), at);
    }
    this.bind(origin, [...waiting, read]);
    const { path, hosts, rows, secrets } = origin.spec;
    const isLocal = hosts.length === 0 && !rows && secrets.length === 0;
    return { kind: 'result', spec: path, field: source.field, isLocal };
  }

  private fileSource(
    typed: string,
    file: string,
    { sheet, encoding }: RowFlags,
    at?: Position,
  ): RowFile | undefined {
    if (statOf(file)?.isFile())
      return { kind: 'file', file, path: shownPath(this.cwd, file), sheet, encoding };
    return this.refuse(sentences(noSuchFile(typed, file), at && `The path is relative to ${at.file}.`), at);
  }

  private refuse(message: string, at?: Position): undefined {
    this.problems.push({ message, at });
  }
}
