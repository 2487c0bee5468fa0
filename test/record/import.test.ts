import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project, serve, taskrun } from '../support/index.js';

async function imported(recording: object | string | Uint8Array, files = {}) {
  const isRaw = typeof recording === 'string' || recording instanceof Uint8Array;
  const cwd = project({ 'flow.json': isRaw ? recording : JSON.stringify(recording), ...files });
  const run = await taskrun(['import', 'flow.json', '--save', 'job.yaml'], { cwd });
  const text = existsSync(join(cwd, 'job.yaml')) ? readFileSync(join(cwd, 'job.yaml'), 'utf8') : '';
  return { ...run, cwd, text, spec: parse(text) };
}

const on = (...selectors: string[]) => ({ target: 'main', selectors: selectors.map((each) => [each]) });
const key = (name: string) => ['keyDown', 'keyUp'].map((type) => ({ type, target: 'main', key: name }));

test('a recording runs as a spec, with its selectors as a chain and its password as a secret', async () => {
  const site = await serve({
    '/': `<form method="post" action="/home"><label>User <input name="user" id="u8f3k2"></label>
      <label>Password <input name="pw" type="password"></label>
      <select name="team" aria-label="Team"><option value="a">Alpha<option value="b">Beta</select><button>Go</button></form>`,
    '/home': '<h1>Welcome</h1>',
  });
  const user = on('#u8f3k2', 'aria/User', 'xpath///*[@id="u8f3k2"]', 'pierce/#u8f3k2', 'text/ann');
  const password = on('aria/Password', 'label:nth-of-type(2) > input', 'text/Plum-blossom');
  const { cwd, spec, text, stdout } = await imported({
    title: 'Log in',
    steps: [
      { type: 'setViewport', width: 900, height: 700 },
      { type: 'navigate', url: site.url },
      { type: 'click', ...user, offsetX: 4, offsetY: 4 },
      { type: 'change', ...user, value: 'ann' },
      ...key('Tab'),
      { type: 'change', ...password, value: 'Plum-' },
      { type: 'keyUp', key: 'Shift' },
      { type: 'change', ...password, value: 'Plum-blossom7' },
      { type: 'change', ...on('aria/Team'), value: 'b' },
      {
        type: 'click',
        ...on('aria/Go[role="button"]'),
        assertedEvents: [{ type: 'navigation', url: `${site.url}/home` }],
      },
      { type: 'waitForElement', ...on('aria/Welcome[role="heading"]') },
    ],
  });

  expect(spec.steps[0]).toEqual({ fill: ['User', '#u8f3k2', '//*[@id="u8f3k2"]'], with: 'ann' });
  expect(spec.accept).toEqual([{ element: { role: 'heading', name: 'Welcome' } }]);
  expect(text + stdout).not.toContain('Plum');
  const run = await taskrun(['job.yaml'], { cwd, env: { PASSWORD: 'Plum-blossom7' } });
  expect(run.code, run.stdout + run.stderr).toBe(0);
  expect(site.requests.at(-1).body).toBe('user=ann&pw=Plum-blossom7&team=b');
});

test('what cannot be carried over is named, on the console and in the file', async () => {
  const { code, stdout, text, spec } = await imported({
    steps: [
      { type: 'navigate', url: 'https://shop.example/' },
      { type: 'emulateNetworkConditions', download: 1, upload: 1, latency: 1 },
      { type: 'customStep', name: 'seed\nsteps: []' },
      { type: 'doubleClick', selectors: [['#app', 'aria/Tea ${price}']] },
      { type: 'keyDown', key: 'Control' },
      ...key('s'),
      { type: 'keyUp', key: 'Control' },
      { type: 'waitForExpression', expression: 'window.ready' },
    ],
  });
  expect(code).toBe(0);
  expect(spec.steps).toEqual([
    { click: { label: 'Tea $${price}', within: '#app' }, double: true },
    { press: 'Control+s' },
  ]);
  for (const words of ['slower network', 'seed', 'window.ready', '"accept"']) {
    expect(stdout).toContain(words);
    expect(text).toContain(words);
  }
});

test('a file with a byte-order mark, or in UTF-16, gives the same spec', async () => {
  const json = `\ufeff${JSON.stringify({ title: '茶', steps: [{ type: 'navigate', url: 'https://shop.example/' }] })}`;
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect((await imported(Buffer.from(json, encoding))).spec).toEqual({
      name: '茶',
      url: 'https://shop.example/',
    });
});

test.each([
  ['{"steps": [{"type": "change", "value": "Plum-blossom7', 'is not JSON, or is cut short'],
  ['const puppeteer = require("puppeteer");', 'export the recording as JSON'],
  ['{"title": "A"}', 'has no list of "steps"'],
  ['{"steps": [null, {"type": "click"}]}', 'Step 2 of flow.json has no "selectors"'],
  ['{"steps": [{"type": "click", "selectors": [3]}]}', 'not a list of selectors'],
])('%s is refused', async (recording, message) => {
  const { code, stderr, text } = await imported(recording);
  expect([code, text]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('Plum');
});

test('an existing file is not overwritten', async () => {
  const { code, text } = await imported({ steps: [{ type: 'close' }] }, { 'job.yaml': 'name: Mine' });
  expect([code, text]).toEqual([2, 'name: Mine']);
});
