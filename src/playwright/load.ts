import { UsageError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Spec } from '../core/spec.js';
import { formatProblems } from '../report/index.js';
import { loadProject, type Project, type ProjectOptions } from '../spec/index.js';
import { hiddenRows } from '../spec/rows/hidden.js';

/** Playwright shows only an error's message, so the message must include the positions. */
export function rethrowWithPositions(error: unknown): never {
  throw error instanceof UsageError ? new Error(formatProblems(error.problems)) : error;
}

export function load(options: ProjectOptions): Promise<Project> {
  return loadProject(options).catch(rethrowWithPositions);
}

export async function rowsOf(
  { rows, path }: Spec,
  warn?: (message: string) => void,
): Promise<JsonObject[] | undefined> {
  if (!rows) return undefined;
  if (rows.source.kind === 'result')
    throw new Error(
      `${path} takes its rows from another spec's result, but Playwright Test must know its tests before any runs. Leave it out, and run it with \`taskrun\`.`,
    );
  if (rows.source.kind === 'crawl')
    throw new Error(
      `${path} finds its pages as it runs, but Playwright Test must know its tests before any runs. Leave it out, and run it with \`taskrun\`.`,
    );
  const { readEntries } = await import('../spec/rows/read.js');
  const all: JsonObject[] = [];
  let hidden = 0;
  for await (const { row, isHidden } of readEntries(rows)) {
    if (isHidden) hidden++;
    else all.push(row);
  }
  const warning = hiddenRows(rows, hidden);
  if (warning) warn?.(warning);
  return all;
}
