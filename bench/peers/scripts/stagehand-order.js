import { Stagehand } from '@browserbasehq/stagehand';
import { actionsOf, CONFIRMATION, sentenceOf } from '../site/order.js';

const { BENCH_BROWSER_FILE, BENCH_SITE, OPENAI_API_KEY, OPENAI_BASE_URL } = process.env;
const stagehand = new Stagehand({
  env: 'LOCAL',
  cacheDir: 'cache',
  model: {
    modelName: 'openai/stand-in',
    apiKey: OPENAI_API_KEY,
    baseURL: OPENAI_BASE_URL,
    openaiEndpointFormat: 'chat',
  },
  // No sandbox, as is Playwright's default.
  localBrowserLaunchOptions: { executablePath: BENCH_BROWSER_FILE, headless: true, args: ['--no-sandbox'] },
});
await stagehand.init();
try {
  const [page] = stagehand.context.pages();
  await page.goto(`${BENCH_SITE}/order/1`);
  for (const action of actionsOf()) await stagehand.act(sentenceOf(action));
  const confirmed = () => page.waitForSelector(`xpath=//h1[text()="${CONFIRMATION}"]`);
  // A wait that begins on the form's page ends with that page.
  await confirmed().catch(confirmed);
} finally {
  await stagehand.close();
}
