import { chromium } from 'playwright';
import { APPS } from './app-steps.js';

const { path, steps, confirmation } = APPS[process.argv[2]];
const browser = await chromium.launch({ executablePath: process.env.BENCH_BROWSER });
const page = await browser.newPage();
await page.goto(process.env.BENCH_SITE + path);
for (const [index, [, act]] of steps.entries()) {
  await act(page);
  const shoot = () => page.screenshot({ path: `step-${index}.png` });
  // Chromium refuses a screenshot of a document that it has not drawn yet.
  await shoot().catch(shoot);
}
await page.getByText(confirmation).waitFor();
await browser.close();
