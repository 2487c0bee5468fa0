// The report of a real batch that passed once and then broke, read from a copy of its folder.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const PAGE = (soldOut) => `<input aria-label="Item" id="item"><input aria-label="Key" type="password">
<input aria-label="Token"><select aria-label="Size"><option>S<option>L</select><p id="reply"></p>
<button onclick="reply.textContent = item.value === '${soldOut}' ? 'Sold out' : 'Ordered ' + item.value">Order</button>
<a download="receipt #1.txt" href="data:text/plain,Paid">Receipt</a>`;
const SPEC = (rows) => `url: page.html
rows: ${JSON.stringify(rows)}
secrets: [TOKEN]
steps:
  - { fill: Item, with: "\${row.item}" }
  - { fill: Key, with: "q7" }
  - { fill: Token, with: "Bearer \${secrets.TOKEN}" }
  - { select: Size, with: L }
  - download: Receipt
  - click: Order
extract: { reply: "#reply" }
accept: { field: reply, contains: Ordered }`;
let cwd = '';

test.beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'taskrun-test-'));
  const env = { ...process.env, TASKRUN_MODEL: undefined, OPENAI_MODEL_NAME: undefined, TOKEN: 'tok-51e9a' };
  const run = (items, soldOut, code) => {
    writeFileSync(join(cwd, 'page.html'), PAGE(soldOut));
    writeFileSync(join(cwd, 'order.yaml'), SPEC(items.map((item) => ({ item }))));
    const ended = spawnSync(process.execPath, [MAIN, 'order.yaml'], { cwd, env, encoding: 'utf8' });
    expect(ended.status, ended.stdout + ended.stderr).toBe(code);
  };
  run(['lamp'], '', 0);
  run(['pot', 'lamp', 'cup'], 'lamp', 1);
  cpSync(realpathSync(join(cwd, 'reports/latest')), join(cwd, 'copy'), { recursive: true });
  rmSync(join(cwd, 'reports'), { recursive: true });
});

test.afterAll(() => rmSync(cwd, { recursive: true, force: true }));

test.beforeEach(({ page }) => page.goto(pathToFileURL(join(cwd, 'copy/index.html')).href));

const region = (page, name) => page.getByRole('region', { name, exact: true });
const linkedFile = async (link) =>
  readFileSync(fileURLToPath(await link.evaluate(({ href }) => href)), 'utf8');

test('a failure shows its earlier runs, and the last passing screenshot beside its own', async ({ page }) => {
  await expect(region(page, 'Earlier runs')).toContainText('1 passed');
  await expect(page.getByRole('navigation').getByRole('img', { name: 'Earlier runs' })).toHaveCount(1);
  const images = region(page, 'Beside the last pass').getByRole('img');
  await expect(images).toHaveCount(2);
  for (const image of await images.all()) await image.evaluate((element) => element.decode());
});

test('shows what was typed and chosen, but no secret and no password', async ({ page }) => {
  await expect(region(page, 'Path').locator('q')).toHaveText(['lamp', '[secret]', '[secret]', 'L']);
  for (const file of ['index.html', 'results.jsonl', 'events.jsonl'])
    expect(readFileSync(join(cwd, 'copy', file), 'utf8')).not.toMatch(/"q7"|tok-51e9a/);
});

test("one table has all rows' data, with links to the files", async ({ page }) => {
  expect(await linkedFile(region(page, 'Downloads').getByRole('link'))).toBe('Paid');
  await page.getByRole('link', { name: 'Data', exact: true }).click();
  const lines = page.getByRole('table').locator('tbody tr');
  await page.getByRole('button', { name: 'item' }).click();
  await expect(lines).toHaveText([/cupOrdered cup/, /lampreceipt.*Sold out/s, /potOrdered pot/]);
  expect(await linkedFile(page.getByRole('link', { name: 'order.csv' }))).toContain('pot,Ordered pot');
  await page.getByRole('searchbox').fill('ordered POT');
  await expect(lines).toHaveCount(1);
  await lines.getByRole('link', { name: 'Open' }).click();
  await expect(region(page, 'Row')).toContainText('pot');
  await page.goBack();
  await expect(lines).toHaveCount(1);
});

test('on a phone, Back leads to the list, and a screenshot enlarges', async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.getByRole('link', { name: 'item: pot' }).click();
  await expect(page.getByRole('navigation')).toBeHidden();
  await page.getByRole('button', { name: /fill Item/ }).click();
  await page.getByRole('button', { name: 'Enlarge the screenshot' }).click();
  const dialog = page.getByRole('dialog');
  expect((await dialog.locator('img').boundingBox()).width).toBeGreaterThan(1000);
  await page.mouse.move(180, 350);
  // The browser drops a turn of the wheel that comes before it has drawn the dialog.
  await expect(async () => {
    await page.mouse.wheel(300, 0);
    expect(await dialog.evaluate(({ scrollLeft }) => scrollLeft)).toBeGreaterThan(200);
  }).toPass();
  await page.mouse.click(180, 350);
  await expect(dialog).toBeHidden();
  await page.goBack();
  await expect(page.getByRole('navigation')).toBeVisible();
});
