import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project, serve, taskrun } from '../support/index.js';
import { refused, service, TOKEN } from './support.js';

const site = await serve({
  '/': `<title>Desk</title><h1>Orders</h1><label>Note <input></label>
    <ul><li><b>Order 1 for Ann</b> <button>Ship</button></li><li><b>Order 2 for Bob</b> <button>Ship</button></li></ul>
    <canvas id=map style="position:fixed;left:400px;top:300px" width=300 height=300></canvas><p id=out></p>
    <script>
      for (const button of document.querySelectorAll('button'))
        button.onclick = () => fetch('/ship', { method: 'POST' }).then(() => out.append('Shipped ' + button.previousElementSibling.textContent + '. '));
      map.onclick = (event) => out.append('Pin ' + event.offsetX + ',' + event.offsetY + '. ');
    </script>`,
  '/ship': 'ok',
  '/login': `<form method=post action=/home><label>User <input name=user></label><label>Key <input name=key type=password></label><button>Enter</button></form>`,
  '/home': (_request, _response, body) =>
    new URLSearchParams(body).get('key') === 'a${b} 007-Zq' ? '<h1>Welcome</h1>' : '<h1>Wrong</h1>',
  '/files': `<label>Receipt <input type=file onchange="this.files[0].text().then((text) => out.append(text))"></label><p id=out></p>`,
});
const cwd = project({ 'files/receipt.txt': 'Paid in full' });
const { call, open, url } = await service(cwd);
const shipments = () => site.requests.filter(({ path }) => path === '/ship').length;
const numberOf = (digest: string, words: RegExp) =>
  Number(
    /\[(\d+)\]/.exec(
      digest.split('\n').findLast((line) => /\[\d+\]/.test(line) && words.test(line)) ?? '',
    )?.[1],
  );

test('pages are opened, listed, read and closed by their alias', async () => {
  const [first, second] = await Promise.all(
    [1, 2].map(() => call('POST /pages', { url: site.url, alias: 'desk' })),
  );
  expect([first.http, second.http].sort()).toEqual([200, 409]);
  expect(await call('GET /pages')).toMatchObject({ pages: [{ alias: 'desk' }] });
  expect(await call('GET /pages/desk')).toMatchObject({ title: 'Desk', url: `${site.url}/` });
  expect(await call('GET /pages/desk/text?limit=6')).toMatchObject({ text: 'Orders', next: 6 });
  expect((await call('GET /pages/desk/html')).html).toContain('<h1>Orders</h1>');
  const { image } = await call('GET /pages/desk/screenshot?format=png');
  expect(await call('DELETE /pages/desk')).toMatchObject({ ok: true });
  expect(await call('GET /pages/desk')).toMatchObject({ http: 404, ...refused('PAGE_NOT_FOUND') });

  expect(image).toContain(url);
  const picture = await fetch(image, { headers: { authorization: `Bearer ${TOKEN}` } });
  expect(Buffer.from(await picture.arrayBuffer()).toString('latin1', 1, 4)).toBe('PNG');
  expect(await call('POST /pages', { url: `${site.url}/missing` })).toMatchObject(refused('HTTP_ERROR'));
  expect(await call('GET /pages')).toMatchObject({ pages: [] });
});

test("a step gets the loader's messages, the machine's verdict and earlier steps' data", async () => {
  const page = await open(site.url);
  expect(await page('POST /step', { step: { clik: 'Ship' } })).toMatchObject({
    http: 400,
    ...refused('INVALID_SPEC', 'click'),
  });
  expect(await page('POST /fill', { fill: 'Note' })).toMatchObject(
    refused('INVALID_SPEC', '`fill` needs `with`'),
  );
  expect(await page('POST /click', { click: 'Ship' })).toMatchObject({
    http: 422,
    ...refused('TARGET_AMBIGUOUS'),
  });
  expect(await page('POST /extract', { extract: '{"heading":{"from":{"css":"h1"}}}' })).toMatchObject({
    data: { heading: 'Orders' },
  });
  await page('POST /fill', { fill: 'Note', with: '${data.heading}' });
  expect(await page('POST /eval', { eval: 'document.querySelector("input").value' })).toMatchObject({
    result: 'Orders',
  });
  await page('POST /step', { step: '{ fill: Note, with: 007 }' });
  expect(await page('POST /eval', { eval: '() => document.querySelector("input").value' })).toMatchObject({
    result: '007',
  });
  expect(await page('POST /eval', { eval: '() => {}' })).toMatchObject({ ok: true, result: null });
  expect(await page('POST /reload')).toMatchObject({ ok: true });
});

test('a number does not follow its element to another row or page', async () => {
  const page = await open(site.url);
  const before = shipments();
  const number = numberOf((await page('GET /digest')).digest, /Bob/);
  await page('POST /eval', {
    eval: '() => { document.querySelectorAll("b")[1].textContent = "Order 3 for Cy" }',
  });
  expect(await page('POST /click', { number })).toMatchObject(refused('STALE_NUMBER', 'changed'));
  await page('POST /reload');
  expect(await page('POST /click', { number })).toMatchObject(
    refused('STALE_NUMBER', 'no longer on the page'),
  );
  expect(shipments()).toBe(before);
});

test('saved specs pass, can fail, and hold no password', async () => {
  const desk = await open(site.url);
  const before = shipments();
  const number = numberOf((await desk('GET /digest')).digest, /Bob/);
  // The click is made although its expectation is wrong, so the spec needs it.
  expect(await desk('POST /click', { number, expect: 'see: Lost', timeout: '2s' })).toMatchObject(
    refused('CHECK_FAILED'),
  );
  expect(await desk('POST /click', { x: 420, y: 350 })).toMatchObject({ ok: true });
  expect(await desk('POST /save', { file: 'desk.yaml' })).toMatchObject(
    refused('INVALID_SPEC', 'Nothing could fail'),
  );
  const accept = { see: 'Shipped Order 2 for Bob. Pin 20,50.' };
  expect(await desk('POST /save', { file: 'desk.yaml', accept: { that: '1 = 2' } })).toMatchObject(
    refused('CHECK_FAILED'),
  );
  expect(await desk('POST /save', { file: 'desk.yaml', accept })).toMatchObject({
    ok: true,
    file: 'desk.yaml',
  });
  expect(await desk('POST /save', { file: 'desk.yml', accept })).toMatchObject(refused('FILE_EXISTS'));
  expect(shipments()).toBe(before + 1);

  const files = await open(`${site.url}/files`);
  await files('POST /upload', {
    upload: 'Receipt',
    with: 'files/receipt.txt',
    expect: { see: 'Paid in full' },
  });
  expect(await files('POST /save', { file: 'checks/upload' })).toMatchObject({ file: 'checks/upload.yaml' });

  const login = await open(`${site.url}/login`);
  await login('POST /fill', { fill: 'Key', with: 'a$${b} 007-Zq' });
  await login('POST /press', { press: 'Enter' });
  const saved = await login('POST /save', { file: 'login.yaml', accept: 'see: Welcome' });
  expect(saved.secrets).toEqual(['SAVED_LOGIN_PASSWORD']);
  const text = readFileSync(join(cwd, 'login.yaml'), 'utf8');
  expect(text + JSON.stringify(saved)).not.toContain('007-Zq');
  expect(parse(text).steps[0]).toEqual({ fill: 'Key', with: '${secrets.SAVED_LOGIN_PASSWORD}' });

  const good = await taskrun(['.'], { cwd, env: { SAVED_LOGIN_PASSWORD: 'a${b} 007-Zq' } });
  expect(
    good.results.map(({ status }) => status),
    good.stdout + good.stderr,
  ).toEqual(['passed', 'passed', 'passed']);
  const hurried = project({ 'login.yaml': `${text}limits: { step: 2s }\n` });
  const bad = await taskrun(['.'], { cwd: hurried, env: { SAVED_LOGIN_PASSWORD: 'another-one' } });
  expect(bad.results).toMatchObject([{ status: 'failed', error: { code: 'CHECK_FAILED' } }]);
});

test.each([
  ['a number', [{ fill: 'Key', with: 73915528 }], undefined],
  ['a loop', [{ forEach: ['a'], steps: [{ fill: 'Key', with: '73915528' }] }], undefined],
  ['code', [{ fill: 'Key', with: '73915528' }, { eval: '() => "73915528"' }], 'eval'],
  ['single keys', [{ click: '[name=key]' }, { press: '7' }], 'key by key'],
])('a password in %s is not saved', async (_name, steps, refusal) => {
  const page = await open(`${site.url}/login`);
  for (const step of steps) expect(await page('POST /step', { step })).toMatchObject({ ok: true });
  const saved = await page('POST /save', { accept: { url: '/login' } });
  expect(saved).toMatchObject(refusal ? refused('FORBIDDEN', refusal) : { secrets: ['SAVED_PASSWORD'] });
  expect(JSON.stringify(saved)).not.toContain('73915528');
});
