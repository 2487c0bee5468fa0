import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { afterFile } from '../support/cleanup.js';
import { launch, project, serve, taskrun } from '../support/index.js';
import { personAt, startOwnBrowser } from '../support/person.js';

const PATIENTLY = { timeout: 30_000 };
let browser: Awaited<ReturnType<typeof startOwnBrowser>>;

beforeAll(async () => {
  browser = await startOwnBrowser();
});
afterFile(() => browser.close());

async function startRecording(url: string, files = {}) {
  const cwd = project(files);
  const opening = browser.context.waitForEvent('page');
  const run = launch(['record', url, '--save', 'job.yaml', '--cdp', browser.cdp], { cwd });
  await expect.poll(() => run.output.stdout + run.output.stderr, PATIENTLY).toContain('Recording to');
  const person = personAt(await opening);
  const text = (name = 'job.yaml') => readFileSync(join(cwd, name), 'utf8');
  const finish = async () => {
    run.child.kill('SIGINT');
    const ended = await run.ended;
    expect(ended.code, ended.stderr).toBe(0);
    return { ...parse(text()), output: ended.stdout };
  };
  const replay = (env = {}) => taskrun(['job.yaml'], { cwd, env });
  return { ...person, cwd, run, text, finish, replay };
}

/** Each step with only the first entry of its target. */
const outline = (steps) =>
  steps.map((step) => {
    if (typeof step === 'string') return step;
    const [[verb, target], ...rest] = Object.entries(step);
    return { [verb]: [target].flat()[0], ...Object.fromEntries(rest) };
  });

const FORM = `<h1>Notes</h1>
<label>Title <input id="title" name="title"></label>
<label>Passphrase <input id="r4nd0m9x" type="password"></label>
<button onclick="r4nd0m9x.type = 'text'">Show</button>
<div><span>Colour</span><div id="colour" style="cursor: pointer" onclick="list.hidden = false">Choose</div>
<ul id="list" hidden style="position: absolute; background: white"
  onclick="colour.textContent = event.target.textContent; this.hidden = true"><li>Red</li><li>Green</li></ul></div>
<label>Size <select id="size"><option>S<option>M<option>L</select></label>
<label><input id="urgent" type="checkbox" style="opacity: 0; position: absolute"> Urgent</label>
<button id="save">Save</button><p id="notes"></p>
<script>
  const show = async (response) => (notes.textContent = await response.text());
  save.onclick = () => fetch('/notes', { method: 'POST', body: [title.value, r4nd0m9x.value, colour.textContent, size.value, urgent.checked] }).then(show);
  fetch('/notes').then(show);
</script>`;

test('a form becomes named steps with a proof that it was kept, and no password', async () => {
  const store = { kept: '', loses: false };
  const site = await serve({
    '/': FORM,
    '/notes': ({ method }, _response, body) => {
      const title = body.split(',')[0];
      if (method === 'POST' && !store.loses) store.kept = title;
      return method === 'POST' ? title : store.kept;
    },
  });
  const posts = () => site.requests.filter(({ method }) => method === 'POST').map(({ body }) => body);
  const { page, type, click, sees, text, finish, replay } = await startRecording(site.url, {
    'taskrun.config.yaml': 'limits: { step: 8s }',
  });
  await type('Title', 'Pay ${rent]');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('}');
  await click('button', 'Show');
  await type('Passphrase', 'plum: "blossom" 7');
  await page.getByText('Choose').click();
  await page.getByText('Green').click();
  await page.locator('#size').focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.getByText('Urgent').click();
  await click('button', 'Save');
  await sees('Pay ${rent}');
  const { steps, accept, secrets, output } = await finish();

  expect(outline(steps)).toEqual([
    { fill: 'Title', with: 'Pay $${rent}' },
    { click: 'Show' },
    { fill: 'Passphrase', with: '${secrets.PASSPHRASE_PASSWORD}' },
    { select: 'Colour', with: 'Green' },
    { select: 'Size', with: 'L' },
    { check: 'Urgent' },
    { click: 'Save' },
    'reload',
  ]);
  expect(steps[0].fill).toEqual(['Title', '#title']);
  expect(accept).toEqual([{ see: 'Pay $${rent}' }]);
  expect(text() + output).not.toMatch(/blossom|r4nd0m/);
  expect(posts()).toHaveLength(1);

  const env = { [secrets[0]]: 'plum: "blossom" 7' };
  store.kept = '';
  expect((await replay(env)).code).toBe(0);
  expect(posts()[1]).toBe(posts()[0]);
  Object.assign(store, { kept: '', loses: true });
  expect((await replay(env)).results[0].error.code).toBe('CHECK_FAILED');
}, 120_000);

const row = (name: string) =>
  `<tr><td>${name}<td><button onclick="confirm('Sure?') && this.closest('tr').remove()">Delete</button>`;
const OFFICE = `<style>.menu a { display: none } .menu:hover a { display: inline }</style>
<table>${row('Ann Lee')}${row('Bo Chen')}</table>
<label>Receipt <input type="file"></label> <a href="/report.csv" download>Export</a>
<div class="menu"><span>More</span> <a href="/help" target="_blank">Help</a></div>
<label>Name <input></label><iframe title="Card" src="/card"></iframe>`;

test('rows, dialogs, files, frames, hovering, tabs and the address bar are recorded', async () => {
  const site = await serve({
    '/': OFFICE,
    '/card': '<label>Name <input></label>',
    '/help': '<button onclick="window.close()">Got it</button>',
    '/report.csv': (_request, response) =>
      void response.writeHead(200, { 'content-type': 'text/csv' }).end('a,b\n1,2\n'),
    '/old': (_request, response) => void response.writeHead(302, { location: '/done' }).end(),
    '/done': '<h1>All done</h1>',
  });
  const receipt = join(project({ 'taxi 1.txt': 'Taxi' }), 'taxi 1.txt');
  const { page, type, click, upload, text, finish, replay } = await startRecording(site.url);
  page.once('dialog', (dialog) => dialog.accept());
  await page.getByRole('row', { name: 'Bo Chen' }).getByRole('button').click();
  await upload(page.getByLabel('Receipt'), receipt);
  await click('link', 'Export');
  await expect.poll(text, PATIENTLY).toContain('download:');
  await type(page.frameLocator('iframe').getByLabel('Name'), 'A Lee');
  await page.getByText('More').hover();
  const [help] = await Promise.all([page.waitForEvent('popup'), click('link', 'Help')]);
  await help.getByRole('toolbar').waitFor();
  await Promise.all([
    help.waitForEvent('close'),
    help
      .getByText('Got it')
      .click()
      .catch(() => {}),
  ]);
  await page.goto(`${site.url}/old`);
  await page.reload();
  const { steps, accept } = await finish();

  expect(outline(steps)).toEqual([
    { click: { role: 'button', name: 'Delete', within: { role: 'row', has: 'Bo Chen' } }, dialog: 'accept' },
    { upload: 'Receipt', with: 'files/taxi 1.txt' },
    { download: 'Export', save: 'csv' },
    { fill: { role: 'textbox', name: 'Name', within: { css: 'iframe[title="Card"]' } }, with: 'A Lee' },
    { hover: 'More' },
    { click: 'Help' },
    { tab: 'last' },
    { click: 'Got it' },
    { tab: 'close' },
    { goto: '/old' },
    'reload',
  ]);
  expect(accept).toContainEqual({ field: 'csv.rows', minCount: 1 });
  const { code, stdout } = await replay();
  expect(code, stdout).toBe(0);
}, 120_000);

const SHOP = `<h1>Teas</h1><p>Total <b class="total">$19</b></p>
<ul class="teas"><li><a href="/1">Green</a> <i class="price">$7</i><li><a href="/2">Black</a> <i class="price">$12</i></ul>
<button onclick="fetch('/buy', { method: 'POST' })">Finish</button>`;

test('the toolbar adds a field, a list and a check, and the page hears nothing of it', async () => {
  const site = await serve({ '/': SHOP });
  const { page, run, text, replay } = await startRecording(site.url);
  const tool = (name: string) => page.getByRole('toolbar').getByRole('button', { name }).click();
  await tool('Add field');
  await page.getByText('$19').click();
  await tool('Add list');
  await page.getByText('Green').click();
  await page.getByText('Black').click();
  await tool('Add check');
  await page.locator('body > button').click();
  await tool('Forget the last step');
  await tool('Add check');
  await page.getByText('Teas').click();
  await tool('Finish');
  expect((await run.ended).code).toBe(0);

  expect(site.requests.map(({ path }) => path)).toEqual(['/']);
  expect(parse(text()).accept[0]).toEqual({ see: 'Teas' });
  expect((await replay()).results[0].data).toEqual({
    total: '$19',
    teas: [
      { title: 'Green', price: '$7', link: `${site.url}/1` },
      { title: 'Black', price: '$12', link: `${site.url}/2` },
    ],
  });
}, 120_000);

test('the file is valid after each step, an edit to it is kept, and closing the tab ends the recording', async () => {
  const site = await serve({ '/': FORM, '/notes': '' });
  const { page, cwd, run, type, click, text } = await startRecording(site.url);
  await type('Title', 'Tea');
  await expect.poll(text, PATIENTLY).toContain('with: Tea');
  expect((await taskrun(['validate', 'job.yaml'], { cwd })).code).toBe(0);
  writeFileSync(join(cwd, 'job.yaml'), 'name: Mine');
  await click('button', 'Show');
  await page.close();
  const { code, stdout } = await run.ended;

  expect(code).toBe(0);
  expect(stdout).toContain('job.yaml was edited meanwhile');
  expect(text()).toBe('name: Mine');
  expect(outline(parse(text('job-2.yaml')).steps)).toEqual([
    { fill: 'Title', with: 'Tea' },
    { click: 'Show' },
  ]);
}, 120_000);

test('an existing file, a bad address and a site that is down get a message', async () => {
  const cwd = project({ 'job.yaml': 'name: Mine' });
  const site = await serve({});
  await site.close();
  const record = (url: string, file: string) =>
    taskrun(['record', url, '--save', file, '--cdp', browser.cdp], { cwd });
  expect(await record(site.url, 'job.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect(await record('shop', 'new.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a web address'),
  });
  expect(await record(site.url, 'new.yaml')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('REFUSED'),
  });
}, 60_000);
