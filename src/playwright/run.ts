// The body of a test, for `testSpecs` and for `runSpec`.
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from 'playwright';
import type { JsonObject } from '../core/json.js';
import type { TaskResult } from '../core/results.js';
import { escapeRegex } from '../core/text.js';
import { load, rowsOf } from './load.js';
import type { Listing, Selection, SpecOptions } from './options.js';
import { type Job, runInTest } from './run-in-test.js';
import type { Test } from './step-reporter.js';

interface Loaded extends Job {
  rows?: JsonObject[];
  /** When a row last began, as far as this worker knows. */
  startedAt: number;
}

const loaded = new WeakMap<Listing, Loaded>();

async function loadListed(selection: Selection, { file, path }: Listing): Promise<Loaded> {
  // Loads one spec, so only its secrets are required. With vars it loads all, as a var may belong to another.
  const narrowed = selection.vars ? { grep: `^${escapeRegex(path)}$` } : { files: [file] };
  const { specs, settings } = await load({ ...selection, ...narrowed });
  const spec = specs.find((each) => each.file === file);
  if (!spec) throw new Error(`${path} has changed since the tests were collected.`);
  return { spec, settings, rows: await rowsOf(spec), startedAt: performance.now() };
}

export async function runListed(
  test: Test,
  page: Page,
  selection: Selection,
  listing: Listing,
  index: number,
): Promise<void> {
  const job = loaded.get(listing) ?? (await loadListed(selection, listing));
  loaded.set(listing, job);
  if (job.rows?.length !== listing.rows)
    throw new Error(`The rows of ${listing.path} have changed since the tests were collected.`);

  const info = test.info();
  const { interval = 0, retries } = job.spec.pacing;
  const wait = Math.max(
    index > 0 ? job.startedAt + interval - performance.now() : 0,
    info.retry > 0 ? retries.delay : 0,
  );
  if (wait > 0) {
    if (info.timeout > 0) info.setTimeout(info.timeout + wait);
    await delay(wait);
  }
  job.startedAt = performance.now();
  await runInTest(test, page, { ...job, row: job.rows?.[index] });
}

export async function runFile(
  test: Test,
  page: Page,
  file: string,
  options: SpecOptions,
): Promise<TaskResult> {
  const { specs, settings } = await load({ ...options, files: [file] });
  const spec = specs.find((each) => each.file === resolve(file));
  if (!spec)
    throw new Error(
      `runSpec takes one spec file, and ${file} is not one. For a folder or a glob, use testSpecs.`,
    );
  if (spec.crawl)
    throw new Error(`${spec.path} is a crawl, and runSpec runs one task. Run it with \`taskrun\`.`);
  if (spec.rows)
    throw new Error(
      `${spec.path} has rows, and runSpec runs one task. Use testSpecs, or pass values as vars.`,
    );
  const { file: testFile, line, column } = test.info();
  return test.step(spec.name, () => runInTest(test, page, { spec, settings }), {
    location: { file: testFile, line, column },
  });
}
