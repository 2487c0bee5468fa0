// The report of a real run of the built command, opened from disk with no network.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
let cwd = '';

test.use({ offline: true });

test.beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'taskrun-test-'));
  cpSync(fileURLToPath(new URL('shop', import.meta.url)), cwd, { recursive: true });
  const env = { ...process.env, TASKRUN_MODEL: undefined, OPENAI_MODEL_NAME: undefined };
  const run = spawnSync(process.execPath, [MAIN, 'browse.yaml', 'pay.yaml'], { cwd, env, encoding: 'utf8' });
  expect(run.status, run.stdout + run.stderr).toBe(1);
});

test.afterAll(() => rmSync(cwd, { recursive: true, force: true }));

test.beforeEach(({ page }) => page.goto(pathToFileURL(join(cwd, 'reports/latest/index.html')).href));

const region = (page, name) => page.getByRole('region', { name, exact: true });
const tasks = (page) => page.getByRole('navigation').getByRole('link');

test('opens on the failure, at its step, with its evidence and line', async ({ page }) => {
  await expect(page).toHaveTitle(/1 failed, 1 passed/);
  await expect(tasks(page)).toHaveText([/Pay for a lamp/, /浏览商品/]);
  await expect(region(page, 'Failure')).toContainText(/Thank you.*Card declined.*pay\.yaml:5:/s);
  await expect(region(page, 'Path').locator('[aria-current="true"]')).toHaveAccessibleName(/^failed expect/);
  await expect(region(page, 'Path').locator('.item.unreached')).toHaveText([/fill Item/, /accept/]);
  await expect(region(page, 'Console and network errors')).toContainText('payment service is down');
});

test('a step shows the chain entry that won, and its target on a screenshot that enlarges', async ({
  page,
}) => {
  await page.getByRole('list', { name: 'Fallbacks, heals and retries' }).getByRole('button').click();
  const step = region(page, 'Step');
  await expect(step).toContainText(/#old-pay.* passed over.*Pay.* used/);

  await step.getByRole('button', { name: 'Enlarge the screenshot' }).click();
  const image = page.getByRole('dialog').locator('img');
  await image.evaluate((element) => element.decode());
  const picture = await image.boundingBox();
  const target = await page.getByRole('dialog').locator('.target').boundingBox();
  expect((target.x - picture.x) / picture.width).toBeCloseTo(0.5);
  expect((target.y - picture.y) / picture.height).toBeCloseTo(0.5);
  expect(target.width / picture.width).toBeCloseTo(0.25);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
});

test('a passed task shows its rounds, criteria and data', async ({ page }) => {
  await tasks(page).last().click();
  await page.getByRole('button', { name: 'Round 2' }).click();
  await expect(region(page, 'Step').getByRole('heading')).toContainText('(round 2)');
  await expect(region(page, 'Acceptance criteria')).toContainText(/products.*Expected.*2.*Actual.*2/s);
  await expect(region(page, 'Data').locator('.records td')).toHaveText(['Lamp', '30', '茶壶', '12']);
});

test('search and filters narrow the list, and outlast a reload', async ({ page }) => {
  await page.getByRole('button', { name: 'failed 1' }).click();
  await expect(tasks(page)).toHaveText([/Pay for a lamp/]);
  await page.getByRole('searchbox').fill('商品');
  await expect(page.getByRole('main')).toHaveText('No task matches.');
  await page.getByRole('button', { name: 'all 1' }).click();
  await page.reload();
  await expect(tasks(page)).toHaveText([/浏览商品/]);

  await page.getByRole('searchbox').clear();
  await expect(tasks(page)).toHaveCount(2);
  await page.getByLabel('Tag').selectOption('smoke');
  await page.reload();
  await expect(tasks(page)).toHaveText([/浏览商品/]);
});

test('works by keyboard', async ({ page }) => {
  await region(page, 'Path').locator('[aria-current="true"]').press('ArrowUp');
  await expect(region(page, 'Step').getByRole('heading')).toContainText('click');
  await page.keyboard.press('/');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.getByLabel('Tag').press('Tab');
  await page.keyboard.press('ArrowDown');
  await expect(page.getByRole('heading', { level: 2 })).toContainText('浏览商品');
});

test('follows the dark setting, and fits a phone', async ({ page }) => {
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(20, 23, 28)');
  await page.setViewportSize({ width: 360, height: 700 });
  const { x, width } = await region(page, 'Step').boundingBox();
  expect(width).toBeGreaterThan(300);
  expect(x + width).toBeLessThanOrEqual(360);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
