// taskrun/playwright. CommonJS, so that any project can load it. The ES modules are loaded inside a test.
import fs = require('node:fs');
import modules = require('node:module');
import vm = require('node:vm');
import listings = require('./listings.cjs');

import type { test as playwrightTest } from '@playwright/test';
import type { TaskResult } from '../core/results.js' with { 'resolution-mode': 'import' };
import type { Selection, SpecOptions } from './options.js' with { 'resolution-mode': 'import' };

type Test = typeof playwrightTest;
type Page = import('@playwright/test').Page;

interface SuiteOptions extends SpecOptions, Pick<Selection, 'tags'> {
  /** Your own `test`, from `test.extend`. The specs get its `page` and its automatic fixtures. */
  test?: Pick<Test, 'info'>;
}

/** Uses the copy of Playwright that is running, because Playwright rejects a second copy. */
function runningTest(): Test {
  return modules.createRequire(fs.realpathSync(process.argv[1] ?? '.'))('playwright/test').test;
}

/** Playwright reports a test at the line that declared it. This makes that the line that called `callee`. */
function declarerFor(callee: typeof testSpecs): (declare: unknown, ...args: unknown[]) => void {
  const { prepareStackTrace } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Error.prepareStackTrace = (_, sites) => sites;
  Error.captureStackTrace(holder, callee);
  const [caller] = holder.stack ?? [];
  Error.prepareStackTrace = prepareStackTrace;
  const declareThere = vm.compileFunction('declare(...args)', ['declare', 'args'], {
    filename: caller?.getFileName() ?? __filename,
    lineOffset: (caller?.getLineNumber() ?? 1) - 1,
    columnOffset: (caller?.getColumnNumber() ?? 1) - 1,
  });
  return (declare, ...args) => declareThere(declare, args);
}

/** Declares a test for each spec that these files, folders or globs name, or for each of its rows. */
function testSpecs(files: string | string[], { test: own, ...options }: SuiteOptions = {}): void {
  const test = (own as Test | undefined) ?? runningTest();
  const selection = { ...options, files: [files].flat() };
  const declare = declarerFor(testSpecs);
  for (const listing of listings.list(selection)) {
    const { name, rows, retries, isPaced } = listing;
    const tag = listing.tags.map((each) => `@${each.replace(/^@/, '')}`);
    declare(test.describe, listing.path, { tag }, () => {
      test.describe.configure({ retries, mode: isPaced ? 'default' : undefined });
      for (let index = 0; index < (rows ?? 1); index++) {
        // A row's values stay out of the title: any of them may turn out to be a password.
        declare(test, rows ? `${name} (row ${index + 1})` : name, async ({ page }: { page: Page }) => {
          const { runListed } = await import('./run.js');
          await runListed(test, page, selection, listing, index);
        });
      }
    });
  }
}

/** Runs one spec on a test's page, and leaves the page open. Rejects unless the task passes. */
async function runSpec(page: Page, file: string, options: SpecOptions = {}): Promise<TaskResult> {
  const { runFile } = await import('./run.js');
  return runFile(runningTest(), page, file, options);
}

export = { testSpecs, runSpec };
