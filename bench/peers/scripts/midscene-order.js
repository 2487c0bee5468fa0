import { PlaywrightAgent } from '@midscene/web/playwright/agent';
import { chromium } from 'playwright';
import { actionsOf, CONFIRMATION } from '../site/order.js';

const browser = await chromium.launch({ executablePath: process.env.BENCH_BROWSER });
const page = await browser.newPage();
await page.goto(`${process.env.BENCH_SITE}/order/1`);
const agent = new PlaywrightAgent(page, {
  cache: { id: 'order' },
  modelConfig: {
    MIDSCENE_MODEL_BASE_URL: process.env.OPENAI_BASE_URL,
    MIDSCENE_MODEL_API_KEY: process.env.OPENAI_API_KEY,
    MIDSCENE_MODEL_NAME: 'stand-in',
    // This family gives boxes in pixels.
    MIDSCENE_MODEL_FAMILY: 'gpt-5',
  },
});
for (const { role, name, value } of actionsOf()) {
  if (role === 'textbox') await agent.aiInput(name, { value });
  else await agent.aiTap(name);
}
await page.getByText(CONFIRMATION).waitFor();
await agent.destroy();
await browser.close();
