import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/executable.js';
import { afterFile } from '../support/cleanup.js';
import { project, serve } from '../support/index.js';

const SECRET = 'Zq7-hidden-Xk42';

/** Records every step, which Playwright's JSON report does not. */
const REPORTER = `
const stepsOf = ({ steps }) => steps.filter(({ category }) => category === 'test.step').map((step) => ({
  title: step.title, failed: !!step.error, steps: stepsOf(step),
  shots: [step, ...step.steps.filter(({ category }) => category !== 'test.step')].flatMap((each) => each.attachments).map((each) => each.contentType),
}));
module.exports = class {
  tests = [];
  onTestEnd({ title, tags, location }, result) {
    this.tests.push({ title, tags, file: location.file, status: result.status, error: result.error?.message, steps: stepsOf(result) });
  }
  onEnd() { require('fs').writeFileSync('tests.json', JSON.stringify(this.tests)); }
};`;

/** Runs `playwright test` in a project that has a copy of Playwright of its own. */
async function playwrightTest(files: Record<string, string>, use: object) {
  const launchOptions = { executablePath: await findBrowser(process.env.TASKRUN_BROWSER_PATH) };
  const reporter = [['list'], ['./reporter.cjs'], ['blob']];
  const config = { reporter, retries: 1, workers: 1, timeout: 60_000, use: { ...use, launchOptions } };
  const cwd = project({
    ...files,
    'reporter.cjs': REPORTER,
    'playwright.config.mjs': `export default ${JSON.stringify(config)}`,
  });
  mkdirSync(join(cwd, 'node_modules'));
  for (const name of ['@playwright/test', 'playwright', 'playwright-core'])
    cpSync(`node_modules/${name}`, join(cwd, 'node_modules', name), { recursive: true });
  symlinkSync(resolve('.'), join(cwd, 'node_modules/taskrun'), 'junction');
  cpSync('specs', join(cwd, 'bundled'), { recursive: true });

  const own = Object.entries(process.env).filter(([name]) => !/^(OPENAI_|TASKRUN_)/.test(name));
  const env = { ...Object.fromEntries(own), CODE: SECRET };
  const args = ['node_modules/@playwright/test/cli.js', 'test'];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd, env }).catch(
    (error) => error,
  );
  const tests = JSON.parse(readFileSync(join(cwd, 'tests.json'), 'utf8'));
  return {
    cwd,
    output: stdout + stderr,
    tests,
    named: (title) => tests.filter((each) => each.title === title),
  };
}

function textsIn(dir: string): string[] {
  const files = readdirSync(dir, { recursive: true }).map((name) => join(dir, name));
  const unpacked = (name: string, bytes: Uint8Array) =>
    name.endsWith('.zip')
      ? Object.entries(unzipSync(bytes)).flatMap(([inner, content]) => unpacked(inner, content))
      : [Buffer.from(bytes).toString()];
  return files
    .filter((file) => statSync(file).isFile())
    .flatMap((file) => unpacked(file, readFileSync(file)));
}

describe('under playwright test', () => {
  test('the bundled specs pass from an ES module, and a wrong one fails at its step, once', async () => {
    const { startDemoSite } = await import('../../dist/demo/index.js');
    const site = await startDemoSite(0);
    afterFile(site.close);
    const { output, tests, named } = await playwrightTest(
      {
        'package.json': '{ "type": "module" }',
        'all.spec.ts':
          "import { testSpecs } from 'taskrun/playwright';\ntestSpecs(['bundled', 'wrong.yaml']);",
        'wrong.yaml': `url: /shop
steps:
  - check: In stock only
  - { click: Fly to the moon, timeout: 1s }
  - click: Cart
accept: { url: /shop/cart }`,
      },
      { baseURL: site.url },
    );
    const bundled = tests.filter(({ title }) => title !== 'wrong');
    expect(bundled.length, output).toBeGreaterThanOrEqual(5);
    expect(
      bundled.filter(({ status }) => status !== 'passed'),
      output,
    ).toEqual([]);

    const [order] = named('Order tea and a teapot');
    expect(order).toMatchObject({ tags: ['@shop', '@smoke'], file: expect.stringMatching(/all\.spec\.ts$/) });
    expect(order.steps[1].steps.map(({ title, shots }) => [title, shots])).toEqual([
      [expect.stringMatching(/^fill/), ['image/jpeg']],
      [expect.stringMatching(/^click/), ['image/jpeg']],
    ]);
    expect(named('wrong')).toMatchObject([
      {
        status: 'failed',
        error: expect.stringContaining('wrong.yaml:4:'),
        steps: [
          { title: 'goto /shop', failed: false },
          { failed: false },
          { title: expect.stringContaining('Fly to the moon'), failed: true, shots: ['image/jpeg'] },
        ],
      },
    ]);
  }, 300_000);

  test("runSpec works on a test's page from CommonJS, with its settings, and tells no secret", async () => {
    const site = await serve({
      '/': `<h1>Desk</h1><label>Code <input></label><p id=seen></p><p id=answer>None</p>
        <button onclick="answer.textContent = confirm('Sure?')">Remove</button>
        <button onclick="navigator.clipboard.writeText('copied')">Copy</button>
        <script>seen.textContent = innerWidth + ' ' + document.cookie</script>`,
      '/broken': (_, response) => void response.writeHead(500).end('<h1>Desk</h1>'),
    });
    const { cwd, output, tests, named } = await playwrightTest(
      {
        'package.json': '{}',
        'read.yaml': `steps: [{ click: Remove }, { click: Copy }, { clipboard: copy }]
extract: { seen: "#seen" }
accept: { element: "#answer", equals: "false" }`,
        'confirm.yaml': `steps: [{ click: Remove, dialog: accept }, { click: Copy }, { clipboard: copy }]
accept: { element: "#answer", equals: "true" }`,
        'desk.yaml': 'steps: [{ expect: { see: Desk } }]',
        'rows.yaml': 'url: /\nrows: [{ word: Desk }, { word: Code }]\naccept: { see: "${row.word}" }',
        'secret.yaml': `url: /
secrets: [CODE]
steps: [{ fill: Code, with: "\${secrets.CODE}" }]
accept: { that: "1 = 2" }
vars: { password: ${SECRET} }`,
        'mixed.spec.js': `const { test, expect } = require('@playwright/test');
const { runSpec, testSpecs } = require('taskrun/playwright');
test.describe.configure({ retries: 0 });
test('in the middle', async ({ page }) => {
  await page.goto('/');
  const { data } = await runSpec(page, 'read.yaml');
  expect(data.seen).toBe('600 who=ann');
  await page.getByRole('button', { name: 'Remove' }).click();
  await runSpec(page, 'confirm.yaml');
  await page.evaluate(() => (answer.textContent = ''));
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('button', { name: 'Remove' }).click();
  await expect(page.locator('#answer')).toHaveText('true');
});
test('on an error page', async ({ page }) => {
  await page.goto('/broken');
  await expect(runSpec(page, 'desk.yaml')).rejects.toThrow('HTTP 500');
});
testSpecs(['rows.yaml', 'secret.yaml']);`,
      },
      {
        baseURL: site.url,
        viewport: { width: 600, height: 500 },
        storageState: {
          cookies: [{ name: 'who', value: 'ann', domain: '127.0.0.1', path: '/' }],
          origins: [],
        },
      },
    );
    expect(
      tests.map(({ title, status }) => `${title}: ${status}`),
      output,
    ).toEqual([
      'in the middle: passed',
      'on an error page: passed',
      'rows (row 1): passed',
      'rows (row 2): passed',
      'secret: failed',
    ]);
    expect(named('secret')[0].steps.map(({ failed }) => failed)).toEqual([false, false, true]);
    const written = [output, ...textsIn(join(cwd, 'blob-report')), ...textsIn(join(cwd, 'test-results'))];
    expect(written.filter((text) => text.includes('fill Code')).length).toBeGreaterThan(0);
    expect(written.filter((text) => text.includes(SECRET))).toEqual([]);
  }, 300_000);
});
