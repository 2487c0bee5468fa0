// `pages/`: what each crawl of a run has found so far. A resume replays it.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FoundPage } from '../../core/crawl.js';
import { isRecord } from '../../core/json.js';
import { appendLine, dropIncompleteLine, jsonLines, withWriteErrors } from '../../report/disk.js';
import { DamagedFileError, readJsonLines } from '../../report/read-json.js';
import { tagOf } from '../folder/state.js';

export type PageEntry =
  | ({ type: 'found' } & FoundPage)
  /** The task of `url` does the page that `key` stands for. */
  | { type: 'claimed'; url: string; key: string }
  /** The first page that had any links. */
  | { type: 'linked'; url: string }
  /** It proved to be no page of its own. */
  | { type: 'dropped'; url: string; reason: 'twin' | 'file' | 'away' | 'disallowed' };

export const pageLogOf = (dir: string, specPath: string) => join(dir, 'pages', `${tagOf(specPath)}.jsonl`);

export function appendPages(file: string, entries: PageEntry[]): void {
  if (entries.length > 0) appendLine(file, [[...jsonLines(entries)].join('')]);
}

/** A lost line may be a page that no task will find again, so damage is refused. */
export async function* readPages(file: string): AsyncGenerator<PageEntry> {
  // Its task was killed while writing it, and so runs again.
  dropIncompleteLine(file);
  for await (const { number, value } of readJsonLines(file)) {
    const isEntry = isRecord(value) && typeof value.url === 'string' && /^https?:\/\//.test(value.url);
    if (!isEntry) throw new DamagedFileError(`${file}:${number}`, 'the line is not a page of the crawl');
    yield value as unknown as PageEntry;
  }
}

export function copyPageLog(from: string, to: string): void {
  if (!existsSync(from)) return;
  withWriteErrors(to, () => {
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to);
  });
}
