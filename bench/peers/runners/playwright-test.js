import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { here } from '../paths.js';
import { actionsOf, CONFIRMATION } from '../site/order.js';

const CONFIG = `export default {
  reporter: [['junit', { outputFile: 'junit.xml' }], ['html', { open: 'never' }]],
  // An installed taskrun is in node_modules, which Playwright does not transpile either.
  build: { external: ['**/dist/**'] },
  use: { baseURL: process.env.BENCH_SITE, launchOptions: { executablePath: process.env.BENCH_BROWSER } },
};`;
// Chromium refuses a screenshot of a document that it has not drawn yet.
const SHOOT = `async function shoot(page) {
  await expect(async () => {
    await test.info().attach('step', { body: await page.screenshot(), contentType: 'image/png' });
  }).toPass({ intervals: [10] });
}`;

function lineOf({ role, name, value }) {
  const call = { textbox: `fill('${value}')`, checkbox: 'check()', button: 'click()' }[role];
  return `await page.getByRole('${role}', { name: '${name}' }).${call};`;
}

const testOf = (order, hasShots) => `import { expect, test } from '@playwright/test';
${SHOOT}
test('Order ${order}', async ({ page }) => {
  await page.goto('/order/1');
  ${actionsOf(order)
    .flatMap((action) => (hasShots ? [lineOf(action), 'await shoot(page);'] : lineOf(action)))
    .join('\n  ')}
  await expect(page.getByText('${CONFIRMATION}')).toBeVisible();
});`;

/** Playwright Test with a file for each order. */
export const playwrightTest = (orders, { hasShots, workers }) => ({
  files: () => ({
    'playwright.config.mjs': CONFIG,
    ...Object.fromEntries(orders.map((order) => [`order-${order}.spec.mjs`, testOf(order, hasShots)])),
  }),
  prepare: (cwd) => symlinkSync(here('../../node_modules'), join(cwd, 'node_modules'), 'junction'),
  args: [here('../../node_modules/@playwright/test/cli.js'), 'test', `--workers=${workers}`],
  leaves: ['junit.xml', 'playwright-report/index.html'],
});
