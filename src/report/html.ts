import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { constants, gzipSync } from 'node:zlib';
import { builtFile } from '../core/package.js';
import type { TaskResult } from '../core/results.js';
import { type BlockKind, COMPRESSED_TYPE, type Listing } from './page-data.js';
import { jsonPieces } from './result-json.js';
import type { ResultEntry, StoredRun } from './stored-run.js';
import { headline, noticesOf, rowText, STATUSES, shorten } from './wording.js';

const BATCH_BYTES = 1_000_000;
/** Results up to this size are not compressed, so that an ordinary report can be searched with grep. */
const PLAIN_BYTES = 4_000_000;
const MAX_PROBLEM_LENGTH = 500;

interface Batch {
  entries: ResultEntry[];
  compressed: boolean;
}

export function* htmlParts(run: StoredRun): Generator<string> {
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
  yield block('overview', jsonOf(run.overview), false);
  const all = [...batches(run.entries.toSorted(worstFirst))];
  const results = ({ entries, compressed }: Batch) =>
    block('results', listOf([...run.read(entries)]), compressed);
  for (const { entries, compressed } of all)
    yield block('listings', jsonOf(Array.from(run.read(entries), listingOf)), compressed);
  yield* all.slice(0, 1).map(results);
  // The viewer starts here, while the browser is still reading the rest of a large report.
  yield `<script>${script}</script>\n`;
  for (const batch of all.slice(1)) yield results(batch);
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
    bytes += end - start;
    if (bytes < BATCH_BYTES && index < entries.length - 1) continue;
    total += bytes;
    yield { entries: entries.slice(first, index + 1), compressed: total > PLAIN_BYTES };
    first = index + 1;
    bytes = 0;
  }
}

function listingOf(result: TaskResult): Listing {
  const { id, name, spec, status, ms, tags, error, reason } = result;
  const kinds = new Set(result.steps.flatMap(noticesOf).map((notice) => notice.kind));
  const notices = [...(result.retried ? kinds.add('retried') : kinds)];
  const problem = error ? shorten(error.message, MAX_PROBLEM_LENGTH) : reason;
  return { id, name, spec, status, ms, tags, notices, row: rowText(result), problem, code: error?.code };
}

const jsonOf = (value: unknown) => Buffer.from(JSON.stringify(value));

function listOf(results: TaskResult[]): Buffer {
  const items = results.flatMap((result, index) => jsonPieces(result, index < results.length - 1 ? ',' : ''));
  return Buffer.concat([Buffer.from('['), ...items, Buffer.from(']')]);
}

function block(kind: BlockKind, json: Buffer, compressed: boolean): string {
  const level = json.length > PLAIN_BYTES ? constants.Z_BEST_SPEED : constants.Z_DEFAULT_COMPRESSION;
  // With no `<` in it, no text can end the element or open a comment.
  const content = compressed
    ? gzipSync(json, { level }).toString('base64')
    : json.toString().replaceAll('<', '\\u003c');
  return `<script type="${compressed ? COMPRESSED_TYPE : 'application/json'}" data-block="${kind}">${content}</script>\n`;
}
