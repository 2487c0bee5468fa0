// Results made up here, for what a quick real run cannot give: a judge, hostile text, a kill, great size.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { rebuildReports } from '../../src/report/index.js';
import { check, failed, passed, record, step } from './sample.js';

async function open(page, results, options = {}) {
  const { dir } = await record(test.info().outputPath(), [], { tasks: results.length, ...options });
  appendFileSync(join(dir, 'results.jsonl'), results.map((result) => `${JSON.stringify(result)}\n`).join(''));
  await rebuildReports(dir);
  await page.goto(pathToFileURL(join(dir, 'index.html')).href);
}

test("shows the judge's quote, marks reused and unquoted verdicts, and counts the cost", async ({ page }) => {
  const checks = [
    check({ name: 'first', status: 'passed', judge: { quote: '订单已确认', reused: true } }),
    check({ name: 'second', status: 'passed', judge: { reason: 'The seat is red.', unquoted: true } }),
  ];
  const model = { calls: 1, inputTokens: 1500, outputTokens: 40, cost: 0.002 };
  await open(page, [passed({ steps: [step({ id: 'accept', checks })], model })], { model });
  const criteria = page.getByRole('region', { name: 'Acceptance criteria' }).getByRole('listitem');
  await expect(criteria).toHaveText([/订单已确认.*reused/, /The seat is red\..*unquoted/]);
  await expect(page.getByRole('banner')).toContainText('1 model call, 1,500 tokens in, 40 out, cost 0.002');
});

test("a page's text stays text", async ({ page }) => {
  const text = '</script><!--<script><img src=x onerror=alert(1)>';
  const data = { [text]: text, link: 'javascript:alert(1)' };
  const steps = [step({ name: text, url: 'javascript:alert(1)' })];
  await open(page, [passed({ name: text, tags: [text], data, steps })]);
  await expect(page.getByRole('heading', { level: 2 })).toContainText(text);
  await expect(page.getByRole('cell')).toHaveText([text, 'javascript:alert(1)']);
  await expect(page.locator('img, main a')).toHaveCount(0);
});

test('a run that never ended does not look green', async ({ page }) => {
  await open(page, [passed()], { tasks: 4, ends: false });
  await expect(page.getByRole('heading', { level: 1 })).toHaveAccessibleName('error Unfinished: 1 passed');
  await expect(page.getByRole('banner')).toContainText('No result for 3 of 4 tasks');
});

test('a lost screenshot is named', async ({ page }) => {
  await open(page, [failed()]);
  await expect(page.getByText('shots/last.jpg is missing')).toBeVisible();
});

test('a large run draws one page of tasks, and search reaches the last', async ({ page }) => {
  const results = Array.from({ length: 20_000 }, (_, n) => passed({ row: { q: `问题 ${n}` }, data: { n } }));
  await open(page, results);
  const tasks = page.getByRole('navigation').getByRole('link');
  await expect(tasks).toHaveCount(100);
  await page.getByRole('button', { name: 'Show more' }).click();
  await expect(tasks).toHaveCount(200);
  await page.getByRole('searchbox').fill('问题 19999');
  await expect(tasks).toHaveCount(1);
  await expect(page.getByRole('region', { name: 'Data' }).getByRole('cell')).toHaveText('19999');
});
