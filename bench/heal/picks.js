// Has the model named in the environment find described controls in real applications: node bench/heal/picks.js
import { BrowserPool } from '../../dist/browser/launch/pool.js';
import { RequestLog } from '../../dist/browser/requests/request-log.js';
import { Deadline } from '../../dist/core/deadline.js';
import { Redactor } from '../../dist/core/secrets/redactor.js';
import { askModel } from '../../dist/locate/healing/by-model.js';
import { Model } from '../../dist/model/index.js';
import { startApp } from '../../test/apps/harness/apps.js';

/** Each description has a selector for the right control, or null if the page has none. Model-labelled. */
const PAGES = {
  'react-admin': {
    open: (page) => page.waitForSelector('tbody tr'),
    wanted: {
      'the button that downloads the list': 'button:has-text("Export")',
      'the link for a new invoice': 'a:has-text("Create")',
      'the box that ticks Harbour Books': 'tr:has-text("Harbour Books") input',
      'the button that reloads the data': '[aria-label=Refresh]',
      'the button that prints the list': null,
      'the box that ticks Mountain Coffee': null,
    },
  },
  streamlit: {
    open: (page) => page.getByText('Showing').waitFor(),
    wanted: {
      'the button that submits a new expense': 'button:has-text("Add claim")',
      'the button that raises the amount': '[aria-label=Increment]',
      'the button that takes a claim back': 'button:has-text("Withdraw")',
      'the field that narrows the list': 'input[aria-label=Filter]',
      'the button that logs out': null,
      'the field for the date of the expense': null,
    },
  },
  django: {
    async open(page, { url, secrets }) {
      await page.goto(`${url}/admin/auth/user/`);
      await page.fill('#id_username', 'admin');
      await page.fill('#id_password', secrets.ADMIN_PASSWORD);
      await page.keyboard.press('Enter');
      await page.waitForSelector('#result_list');
    },
    wanted: {
      'the link that creates an account': 'a[href$="/user/add/"]',
      'the button that ends the session': '#logout-form button',
      'the button that switches to dark colours': '.theme-toggle',
      'the link that sorts by surname': '.column-last_name a',
      'the link that exports the users': null,
      'the link to the user bob': null,
    },
  },
  'node-red': {
    async open(page) {
      await page.dblclick('#sensor');
      await page.waitForSelector('#node-input-name');
    },
    wanted: {
      'the button that confirms the edit': '#node-dialog-ok',
      'the button that leaves without changes': '#node-dialog-cancel',
      "the field for the node's label": '#node-input-name',
      'the list that says how often it runs': '#inject-time-type-select',
      'the field for a password': null,
      'the button that duplicates the node': null,
    },
  },
};

const { TASKRUN_MODEL: name, OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: apiKey } = process.env;
if (!name) throw new Error('Set TASKRUN_MODEL and OPENAI_BASE_URL.');
const run = new Model({ name, baseUrl, apiKey, timeout: 900_000 });
const { signal } = new AbortController();
const host = new BrowserPool({ headed: false });
const blank = () => ({ right: 0, 'gave up': 0, wrong: 0, error: 0 });
const tally = { 'on the page': blank(), 'not on the page': blank() };

async function outcomeOf(tab, words, selector) {
  const model = run.forTask({ limits: { modelCalls: 4 }, signal, redact: (text) => text, onCall() {} });
  // Only picks are measured, so the screenshot that may follow a refusal shows nothing.
  const ask = model.ask.bind(model);
  model.ask = async (prompt) => (prompt.image ? { answer: 'none' } : ask(prompt));
  const deadline = new Deadline(900_000, signal);
  const query = { words, values: [], isDated: false, verb: 'click' };
  const { element, why } = await askModel(query, model, { tab, intent: 'click', deadline });
  if (!element) return ['gave up', why[0]];
  const handle = await element.handle(deadline);
  const isRight =
    selector && (await tab.page.locator(selector).evaluateAll((all, one) => all.includes(one), handle));
  return [isRight ? 'right' : 'wrong', await element.call(deadline, 'describe')];
}

for (const [app, { open, wanted }] of Object.entries(PAGES)) {
  const site = await startApp(app);
  const visit = await host.open({
    options: {},
    hosts: [],
    redactor: new Redactor(),
    requests: new RequestLog({ hosts: [] }),
  });
  try {
    visit.tab.page.setDefaultTimeout(120_000);
    await visit.tab.page.goto(site.url);
    await open(visit.tab.page, site);
    await visit.tab.settler.afterAction(new Deadline(30_000, signal));
    for (const [words, selector] of Object.entries(wanted)) {
      const [outcome, detail] = await outcomeOf(visit.tab, words, selector).catch(({ message }) => [
        'error',
        message,
      ]);
      tally[selector ? 'on the page' : 'not on the page'][outcome]++;
      console.log(`${outcome}: ${app}: ${words}\n  ${detail}`);
    }
  } finally {
    await visit.close();
    await site.stop();
  }
}
await host.close();
console.table(tally);
