// Results made up here, for what a quick real run cannot give: a judge, hostile text, a kill, great size.
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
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

const region = (page, name) => page.getByRole('region', { name, exact: true });
const follow = async (page, hash) => {
  const address = page.url().replace(/(#.*)?$/, hash);
  await page.goto('about:blank');
  await page.goto(address);
};

test('a link brings its task and its step into view, or says that the task is not there', async ({
  page,
}) => {
  const steps = Array.from({ length: 30 }, (_, n) => step({ id: `${n + 1}`, name: `click Button ${n + 1}` }));
  await open(
    page,
    Array.from({ length: 250 }, (_, n) => passed({ id: `t${n}`, row: { n }, steps })),
  );
  await follow(page, '#task=t240&step=24');
  await expect(page.getByRole('button', { name: 'click Button 25' })).toBeInViewport();
  await expect(page.getByRole('link', { name: 'n: 240' })).toBeInViewport();
  await follow(page, '#task=gone');
  await expect(page.getByRole('main')).toContainText('not in this run');
  await expect(page.getByRole('article')).toHaveCount(0);
});

test('an open task outlasts a search, the counts follow it, and Back leaves the task in one press', async ({
  page,
}) => {
  await open(page, [failed({ name: 'Pay' }), passed({ name: 'Browse' }), passed({ name: 'Return' })]);
  await page.getByRole('link', { name: 'Browse' }).click();
  await page.keyboard.press('ArrowDown');
  await page.getByRole('searchbox').fill('pay');
  await expect(page.locator('search button')).toHaveText(['all 1', 'failed 1', 'passed 0']);
  await page.getByRole('button', { name: 'failed 1' }).click();
  await expect(page.getByRole('heading', { level: 2 })).toContainText('Return');
  await page.goBack();
  await expect(page).toHaveURL(/index\.html$/);
  await expect(page.getByRole('navigation').getByRole('link')).toHaveCount(3);
});

test("the arrow keys go through a loop's rounds", async ({ page }) => {
  const round = (n) =>
    ['1', '2'].map((id) => step({ id: `1.${id}`, name: `step ${id}`, depth: 1, round: n }));
  await open(page, [passed({ steps: [step({ name: 'forEach' }), ...[1, 2, 3].flatMap(round)] })]);
  await page.getByRole('button', { name: 'Round 1' }).click();
  for (const [key, title] of [
    ['ArrowDown', 'step 2 (round 1)'],
    ['ArrowDown', 'step 1 (round 2)'],
    ['ArrowRight', 'step 1 (round 3)'],
    ['ArrowUp', 'step 2 (round 2)'],
    ['ArrowLeft', 'step 2 (round 1)'],
  ]) {
    await page.keyboard.press(key);
    await expect(region(page, 'Step').getByRole('heading')).toContainText(title);
  }
});

test('says what an error is, that a task is flaky, and that it ran with mocks', async ({ page }) => {
  await open(page, [
    failed({ id: 'a', repeat: 1, checks: [check({ status: 'error' })] }),
    passed({ id: 'a_r2', repeat: 2, mocks: ['GET /api/rates'] }),
    passed({ id: 'b', repeat: 1 }),
  ]);
  await expect(page.getByRole('banner')).toContainText('error No verdict');
  await expect(page.locator('search button')).toContainText(['flaky 2', 'mocked 1']);
  await expect(region(page, 'Repeats')).toContainText('1 ended in an error, 1 passed');
  await region(page, 'Repeats').getByRole('link', { name: 'Repeat 2' }).click();
  await expect(page.getByRole('article')).toContainText('mocked GET /api/rates');
});

test("shows a check's images", async ({ page }) => {
  const images = ['Expected', 'Actual', 'Difference'].map((label) => ({ label, path: `${label} #1.svg` }));
  await open(page, [failed({ checks: [check({ images })] })]);
  for (const { path } of images)
    writeFileSync(
      new URL(encodeURIComponent(path), page.url()),
      '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="9"/>',
    );
  await page.reload();
  const criteria = region(page, 'Acceptance criteria');
  for (const { label } of images)
    await expect(criteria.getByRole('img', { name: label })).toHaveJSProperty('naturalWidth', 90);
});

test('only the start of very large data is embedded, with a link to all of it', async ({ page }) => {
  const rows = Array.from({ length: 50_000 }, (_, n) => ({ n, note: `Order number ${n}` }));
  await open(page, [passed({ data: { file: { rows, text: 'x'.repeat(3_000_000) }, total: 7 } })]);
  expect(statSync(new URL(page.url())).size).toBeLessThan(1_000_000);
  const data = region(page, 'Data');
  await expect(data).toContainText(/only its start.*Order number 0.*total7/s);
  await expect(data.getByRole('link')).toHaveText(['shop.jsonl', 'shop.csv']);
});
