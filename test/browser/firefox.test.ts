// What an ordinary Firefox does not report by itself. The whole corpus runs on it with TEST_BROWSER=firefox.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isInstalled } from '../../scripts/lib/programs.js';
import { answer, button, inTurn } from '../corpus/pages.js';
import { project, taskrun } from '../support/index.js';
import { endsWith, extracts, passed, scenarios } from '../support/scenarios.js';

const SAVE = 'steps: [{ click: Save }]\naccept: { see: Saved }';
const hopeful = (script) => button('Save', `out.textContent = 'Saved'; ${script}`);
const post = (body, more = '') => `fetch('/notes', { method: 'POST', body: '${body}', ${more} })`;
const script = (text) => (_request, response) =>
  void response.setHeader('content-type', 'text/javascript').end(text);

describe.skipIf(!process.env.CI && !isInstalled('firefox-esr'))('in Firefox', () => {
  const scenario = scenarios({
    args: ['--browser', 'firefox', '--screenshots', 'failures', '--workers', '2'],
    env: { ONE: 'first-s3cret-AB', TWO: 'other-h1dden-XY' },
  });
  const refusedOnce = () => inTurn(answer(503, ''), answer(200, ''));

  scenario('a retry is known by its body, and a beacon is not judged', {
    page: hopeful(`navigator.sendBeacon('/usage', 'x'); await ${post('茶')}; ${post('茶')}`),
    routes: { '/notes': refusedOnce(), '/usage': answer(500, '') },
    spec: SAVE,
  });

  scenario(
    'another body is no retry, and a keepalive fetch is no beacon',
    {
      page: hopeful(`await ${post('tea', "keepalive: true, priority: 'low'")}; ${post('milk')}`),
      routes: { '/notes': refusedOnce() },
      spec: SAVE,
    },
    endsWith('HTTP_ERROR', 'HTTP 503'),
  );

  scenario(
    'a write whose connection drops is not sent again',
    {
      page: hopeful(post('tea')),
      routes: { '/notes': (request) => void request.socket.destroy() },
      spec: SAVE,
    },
    (result, site) => {
      endsWith('UNREACHABLE', 'POST /notes')(result);
      expect(site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
    },
  );

  scenario(
    "a socket's reply is waited for",
    {
      page: `${hopeful(`socket.send('save')`)}<script>socket = new WebSocket('/');
        socket.onmessage = ({ data }) => (out.textContent = data)</script>`,
      onSocket: (socket) => socket.on('message', () => setTimeout(() => socket.send('Refused'), 1500)),
      spec: 'steps: [{ click: Save }, { extract: { said: { css: "#out" } } }]\naccept: { see: Save }',
    },
    extracts({ said: 'Refused' }),
  );

  scenario(
    "text goes through the browser's editor, which cuts it short",
    {
      page: '<input aria-label="Account" maxlength="6">Saved',
      spec: 'steps: [{ fill: Account, with: "12345678" }]\naccept: { see: Saved }',
    },
    endsWith('ACTION_FAILED', '123456'),
  );

  for (const turn of ['first', 'second'])
    scenario(
      `the ${turn} of two tasks that run together has the focus`,
      {
        page: '<input role="spinbutton" aria-label="Seats" onblur="value = Math.min(value, 10)">Saved',
        spec: 'steps: [{ fill: Seats, with: 70 }]\naccept: { see: Saved }',
      },
      endsWith('ACTION_FAILED', '"10"'),
    );

  const controlled = (respond) => ({
    page: `<div id="app" hidden>${hopeful(post('tea'))}</div><script>navigator.serviceWorker.register('/sw.js');
      navigator.serviceWorker.oncontrollerchange = () => (app.hidden = false)</script>`,
    routes: {
      '/notes': '',
      '/sw.js': script(
        `onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(${respond})`,
      ),
    },
    spec: SAVE,
  });
  scenario("a service worker may pass on the site's response", controlled('fetch(event.request)'));
  scenario(
    "a service worker's own response proves nothing",
    controlled(`new Response('queued')`),
    endsWith('UNREACHABLE', 'service worker'),
  );

  scenario(
    'nor does a page that leaves its work to a shared worker',
    { page: hopeful(`new SharedWorker('/worker.js')`), routes: { '/worker.js': script('') }, spec: SAVE },
    endsWith('UNREACHABLE', 'shared worker'),
  );

  scenario('a download and an empty response leave the page in place', {
    page: '<a href="/file">Export</a><form method="post" action="/notes"><button>Save</button></form>',
    routes: {
      '/notes': answer(204, ''),
      '/file': (_request, response) =>
        void response.setHeader('content-disposition', 'attachment; filename=a.txt').end('tea'),
    },
    spec: 'steps: [{ download: Export }, { click: Save }]\naccept: { see: Export }',
  });

  scenario("a proxy's password is given when it asks", {
    // A proxy is asked for whole addresses.
    routes: {
      '*': ({ headers }, response) =>
        headers['proxy-authorization'] === `Basic ${btoa('ann:open-sesame')}`
          ? `<!doctype html>Through the proxy`
          : void response.writeHead(407, { 'proxy-authenticate': 'Basic' }).end(),
    },
    spec: `browser: { proxy: { server: "\${vars.site}", username: ann, password: open-sesame } }
accept: { see: Through the proxy }`,
  });

  scenario(
    "a write keeps its body when the spec's headers are added",
    {
      page: hopeful(post('茶')),
      routes: {
        '/notes': ({ headers }, response) => void response.writeHead(headers['x-team'] ? 200 : 403).end(),
      },
      spec: `browser: { headers: { X-Team: tea } }\n${SAVE}`,
    },
    (result, site) => {
      passed(result);
      expect(site.requests.at(-1)).toMatchObject({ method: 'POST', body: '茶' });
    },
  );

  const echoing = (value) => ({
    page: `<style>* { font: 16px monospace; caret-color: transparent } [data-v]::after { content: attr(data-v) }</style>
      <input aria-label="Note" oninput="echo(value)"><div id="out"></div><script>function echo(v) {
        out.innerHTML = \`<p>Plain \${v}</p><p><b>\${v.slice(0, 5)}</b>\${v.slice(5)}</p><p data-v=\${v}></p><p id=host>\${v}</p>
          <style>li::marker { content: "\${v}" }</style><li style="margin-left: 200px">Item</li>
          <p style="text-shadow: 20px 20px red">\${v}</p><p style="-webkit-text-fill-color: red">\${v}</p>
          <textarea>\${v}</textarea><input placeholder=\${v}><select><option>\${v}</select>
          <svg height=30><text y=20>\${v}</text></svg>\`;
        host.attachShadow({ mode: 'open' }).innerHTML = \`\${v} <b>\${v}</b> <slot></slot>\`;
      }</script>`,
    spec: `secrets: [ONE, TWO]\nsteps: [{ fill: Note, with: "${value}" }, { screenshot: echoes }]\naccept: { see: Plain }`,
  });
  const shots = [];
  const keep = (result, _site, { dir }) => {
    passed(result);
    shots.push(readFileSync(join(dir, result.steps[2].shot.path), 'base64'));
  };
  for (const value of ['${secrets.ONE}', '${secrets.TWO}', 'an-open-value-1'])
    scenario(`a page that echoes ${value} is photographed`, echoing(value), keep);
  test('pictures of two secrets are the same, so neither shows', () =>
    expect([shots[0] === shots[1], shots[0] === shots[2]]).toEqual([true, false]));
});

test.each([
  [['--browser', 'firefox'], 'does not exist. Point it at the program file of Firefox'],
  [[], 'which is a Firefox. Add --browser firefox'],
])('a path to Firefox that cannot be used is explained: %j', async (args, message) => {
  const cwd = project({ 'a.yaml': 'url: http://127.0.0.1/\naccept: { see: Tea }' });
  const run = await taskrun(['a.yaml', ...args], { cwd, env: { TASKRUN_BROWSER_PATH: `${cwd}/firefox` } });
  expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining(message) });
});
