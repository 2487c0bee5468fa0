import { chromium } from 'playwright';
import { actionsOf, CONFIRMATION } from '../site/order.js';

const browser = await chromium.launch({ executablePath: process.env.BENCH_BROWSER });
const page = await browser.newPage();
await page.goto(`${process.env.BENCH_SITE}/order/1`);
for (const { role, name, value } of actionsOf()) {
  const control = page.getByRole(role, { name });
  if (role === 'textbox') await control.fill(value);
  else if (role === 'checkbox') await control.check();
  else await control.click();
}
await page.getByText(CONFIRMATION).waitFor();
await browser.close();
