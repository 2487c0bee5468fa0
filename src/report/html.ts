import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { constants, gzipSync } from 'node:zlib';
import { builtFile } from '../core/package.js';
import type { DataFile } from './data-files.js';
import type { History } from './history/history.js';
import {
  type BlockKind,
  COMPRESSED_TYPE,
  type PageOverview,
  type TaskData,
  type TaskDetails,
} from './page-data.js';
import { MAX_EMBEDDED_BYTES, PageTasks } from './page-tasks.js';
import type { ResultEntry, StoredRun } from './stored-run.js';
import { headline, STATUSES } from './wording.js';

const BATCH_BYTES = 1_000_000;
/** Results up to this size are not compressed, so that an ordinary report can be searched with grep. */
const PLAIN_BYTES = 4_000_000;

interface Batch {
  entries: ResultEntry[];
  compressed: boolean;
}

export function* htmlParts(run: StoredRun, files: DataFile[], history?: History): Generator<string> {
  const script = readFileSync(builtFile('report/viewer/main.js'), 'utf8');
  const hash = createHash('sha256').update(script).digest('base64');
  const title = headline(run.overview);
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>${title} · taskrun</title>
<link rel="icon" href="data:,">
<style>${readFileSync(builtFile('report/viewer/style.css'), 'utf8')}</style>
<div id="app"><p class="empty">${title}. The details show once this page's script has run.</p></div>
`;
  const tasks = new PageTasks(run.dir, history);
  const all = [...batches(run.entries.toSorted(worstFirst))];
  const tables = new Set<string>();
  for (const { entries, compressed } of all) {
    const listings = Array.from(run.read(entries), (result) => {
      if (result.row || Object.keys(result.data).length > 0) tables.add(result.spec);
      return tasks.listing(result);
    });
    yield block('listings', listings, compressed);
  }
  const overview: PageOverview = {
    ...run.overview,
    files: files.map(({ spec, file }) => ({ spec, path: relative(run.dir, file).replaceAll(sep, '/') })),
    earlierRuns: history?.runs ?? {},
    tables: [...tables].sort(),
  };
  yield block('overview', overview, false);
  const contents = ({ entries, compressed }: Batch) => {
    const [details, data]: [TaskDetails[], TaskData[]] = [[], []];
    for (const result of run.read(entries)) {
      const { start = 0, end = 0 } = entries[data.length] ?? {};
      details.push(tasks.details(result));
      data.push(tasks.data(result, end - start));
    }
    return block('results', details, compressed) + block('data', data, compressed);
  };
  yield* all.slice(0, 1).map(contents);
  // The viewer starts here, while the browser is still reading the rest of a large report.
  yield `<script>${script}</script>\n`;
  for (const batch of all.slice(1)) yield contents(batch);
  yield '</html>\n';
}

function worstFirst(a: ResultEntry, b: ResultEntry): number {
  const byStatus = STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);
  return byStatus || Number(a.spec > b.spec) - Number(a.spec < b.spec);
}

function* batches(entries: ResultEntry[]): Generator<Batch> {
  let first = 0;
  let bytes = 0;
  let total = 0;
  for (const [index, { start, end }] of entries.entries()) {
    bytes += Math.min(end - start, MAX_EMBEDDED_BYTES);
    if (bytes < BATCH_BYTES && index < entries.length - 1) continue;
    total += bytes;
    yield { entries: entries.slice(first, index + 1), compressed: total > PLAIN_BYTES };
    first = index + 1;
    bytes = 0;
  }
}

function block(kind: BlockKind, value: unknown, compressed: boolean): string {
  const json = JSON.stringify(value);
  const level = json.length > PLAIN_BYTES ? constants.Z_BEST_SPEED : constants.Z_DEFAULT_COMPRESSION;
  // With no `<` in it, no text can end the element or open a comment.
  const content = compressed ? gzipSync(json, { level }).toString('base64') : json.replaceAll('<', '\\u003c');
  return `<script type="${compressed ? COMPRESSED_TYPE : 'application/json'}" data-block="${kind}">${content}</script>\n`;
}
