// Runs one task inside the current test, and fails the test unless the task passes.

import { mkdir, mkdtemp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Page } from 'playwright';
import { messageOf } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { TaskResult } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { TEST_TIMEOUT_MARGIN_MS } from '../core/waits/service.js';
import { Lock } from '../lock/index.js';
import { describeFinding } from '../report/failure-text.js';
import { findingsOf } from '../report/findings.js';
import { checkImagesOf } from '../report/images.js';
import { createShared } from '../run/shared.js';
import { runTask } from '../run/task/task.js';
import { hostsOf } from '../spec/hosts.js';
import { rethrowWithPositions } from './load.js';
import { failure, StepReporter, type Test } from './step-reporter.js';
import { TestPage } from './test-page.js';

/** A spec cannot do without these, and only the project can set them. */
const NEEDED = ['httpCredentials', 'clientCertificates', 'permissions', 'geolocation'] as const;

export interface Job {
  spec: Spec;
  settings: Settings;
  row?: JsonObject;
}

export async function runInTest(
  test: Test,
  page: Page,
  { spec: written, settings, row }: Job,
): Promise<TaskResult> {
  const info = test.info();
  if (settings.setup || settings.teardown)
    note(
      test,
      "The config's `setup` and `teardown` do not run in Playwright Test, so `${setup.NAME}` has no value.",
    );
  const testPage = new TestPage(page);
  const spec = withProjectSettings(written, testPage, page, test);
  const lock = await Lock.open(spec.file).catch(rethrowWithPositions);
  await mkdir(info.outputDir, { recursive: true });
  const dir = await mkdtemp(info.outputPath('taskrun-'));
  const reporter = new StepReporter(test, dir);
  const { signal } = new AbortController();
  const run = { ...createShared(settings, testPage), dir, settings, reporter, signal };

  const result = await withSpecLimits(test, spec, async () => {
    try {
      return await testPage.unreported(() => runTask({ id: 'task', spec, lock, row }, run));
    } finally {
      testPage.release();
      await reporter.finished();
    }
  });
  if (!settings.frozen) await lock.save(written).catch((error) => note(test, messageOf(error)));
  for (const { name, via, notes = [] } of result.steps) {
    if (via === 'fallback' || via === 'healed')
      info.annotations.push({ type: via, description: [name, ...notes].join('. ') });
  }
  for (const path of checkImagesOf(result)) await info.attach(basename(path), { path: join(dir, path) });
  await info.attach('result', { body: JSON.stringify(result, null, 2), contentType: 'application/json' });
  if (result.status === 'passed') return result;

  // Playwright writes a failed test's page into error-context.md, typed text and all. This worker ends with the test.
  if (testPage.hasSecrets) process.env.PLAYWRIGHT_NO_COPY_PROMPT = '1';
  const findings = findingsOf(result).map(describeFinding).join('\n\n');
  throw failure(
    `${spec.path} ${result.status === 'failed' ? 'failed' : 'could not be judged'} (${result.error?.code}).\n${findings}`,
  );
}

function note(test: Test, description: string): void {
  test.info().annotations.push({ type: 'taskrun', description });
}

/** The Playwright project's base URL and browser settings replace the spec's. */
function withProjectSettings(spec: Spec, { options }: TestPage, page: Page, test: Test): Spec {
  const { headers, proxy, ...rest } = spec.browser;
  if (proxy && !options.proxy)
    throw failure(`${spec.path} must go through a proxy. Set \`use.proxy\` in Playwright's config.`);
  const lacking = NEEDED.find((key) => rest[key] && !options[key]);
  if (lacking)
    throw failure(
      `${spec.path} needs \`browser.${lacking}\`. Set \`use.${lacking}\` in Playwright's config.`,
    );
  if (rest.clock)
    throw failure(
      `${spec.path} sets \`browser.clock\`, which cannot be set on a test's page. Run it with \`taskrun\`.`,
    );
  const unused = Object.entries(rest).flatMap(([key, value]) =>
    value === undefined ? [] : `browser.${key}`,
  );
  if (unused.length > 0) note(test, `The project's settings replace ${unused.join(', ')}.`);
  const own = {
    ...spec,
    baseUrl: options.baseURL ?? spec.baseUrl,
    // The credentials stay only so that they are masked.
    browser: { headers, timezone: options.timezoneId, httpCredentials: rest.httpCredentials },
  };
  // The test's author chose the page that is open, as a spec's author chooses its `url`.
  const opened = /^https?:/.test(page.url()) ? [new URL(page.url()).host] : [];
  return { ...own, hosts: [...new Set([...hostsOf(own), ...opened])] };
}

/** Lets the spec's limits end the task. Unlike Playwright's timeout, they name the step and run `cleanup`. */
async function withSpecLimits<T>(test: Test, { limits, cleanup }: Spec, work: () => Promise<T>): Promise<T> {
  const info = test.info();
  const [{ timeout }, began] = [info, performance.now()];
  if (timeout === 0) return work();
  info.setTimeout(timeout + limits.task * (cleanup.length > 0 ? 2 : 1) + TEST_TIMEOUT_MARGIN_MS);
  return work().finally(() => info.setTimeout(timeout + Math.ceil(performance.now() - began)));
}
