import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tokensIn } from '../../src/browser/context/tokens.js';
import { afterFile } from '../support/cleanup.js';
import { project, serve, taskrun } from '../support/index.js';
import { filesIn } from '../support/project.js';
import { startStandInModel, yes } from '../support/stand-in-model.js';
import { LOGIN_FILE, loginSite, PASSWORD } from './site.js';

/** Says back what is typed, in every way that a site can. */
const ECHO = `<!doctype html><h1>Hello and welcome to the echo chamber</h1>
  <label>Note <input id=note></label> <label>Key <input id=key type=password></label>
  <button id=send>Send</button> <p id=out></p> <a id=link>Again</a>
  <script>send.onclick = async () => {
    const header = await (await fetch('/header')).text();
    const all = [note.value, key.value, header, localStorage.authToken = 'z7Qx' + 'stored0token9'];
    for (const value of all) {
      console.error('Bad value ' + value, JSON.stringify({ value }));
      fetch('/missing?' + new URLSearchParams({ value }));
      setTimeout(() => { throw new Error('Refused ' + value); });
    }
    out.textContent = document.title = 'You sent ' + all.join(' and ');
    link.href = '/again/' + encodeURIComponent(all.join());
    history.pushState(null, '', '?said=' + encodeURIComponent(all.join()));
  }</script>`;

test('secrets that a site echoes are in no file, output or model request', async () => {
  // Letters and digits survive every encoding, so these marks would show any spelling.
  const secret = `z7Qx p@ss "wö*rd" <&>\\'密 $1+%41 k4Wv`;
  const typed = 'z7Qx/typed&pass=k4Wv';
  const site = await loginSite({ '/echo': ECHO, '/header': (request) => String(request.headers['x-pass']) });
  const model = await startStandInModel(yes('welcome to the echo chamber'));
  afterFile(model.close);
  const steps = `
session: { name: ann, login: _login.yaml, valid: { see: Hello } }
url: /token
secrets: [NOTE]
browser: { headers: { X-Pass: Bearer z7QxHeaderValue } }
steps:
  - extract: { token: { css: p } }
  - { goto: /echo, name: "Get ready to type ${typed}" }
  - { fill: Note, with: "\${secrets.NOTE}" }
  - { fill: Key, with: "${typed}", expect: { see: Hello } }
  - { click: Send, expect: { see: You sent } }
  - extract: { text: "#out", html: { from: "#out", as: html }, md: { from: "#out", as: markdown }, link: { from: "#link", attr: href }, url: { page: url } }
  - verify: The page says welcome
`;
  const cwd = project({
    'taskrun.config.yaml': `baseUrl: ${site.url}`,
    '_login.yaml': LOGIN_FILE,
    'a.yaml': `${steps}accept: { field: text, contains: "\${secrets.NOTE}" }`,
    'b.yaml': `${steps}  - { expect: [{ url: /elsewhere }, { title: Other }, { element: "#out", equals: Nothing }], timeout: 1s }`,
  });
  const run = await taskrun(['.', '--workers', '1', '--verify', 'all', '--trace'], {
    cwd,
    env: { ...model.env, NOTE: secret, PASSWORD },
  });
  expect(
    run.results.map(({ error }) => error?.code),
    run.stdout + run.stderr,
  ).toEqual([undefined, 'CHECK_FAILED']);
  expect(run.results[0].data).toMatchObject({
    token: 'Your token is [secret]',
    text: 'You sent [secret] and [secret] and [secret] and [secret]',
  });
  expect(new Set(run.results[1].logs.map(({ kind }) => kind))).toEqual(
    new Set(['console', 'network', 'exception']),
  );

  const written = [...filesIn(run.dir), join(cwd, 'a.lock.json')].filter((file) => !file.endsWith('.jpg'));
  const texts = {
    ...Object.fromEntries(written.map((file) => [file, readFileSync(file, 'utf8')])),
    output: run.stdout + run.stderr,
    model: JSON.stringify(model.requests),
  };
  expect(texts.model).toContain('You sent [secret]');
  const marks = new RegExp(`.{0,80}(${['z7Qx', 'k4Wv', PASSWORD, ...site.tokens].join('|')}).{0,40}`, 'i');
  for (const [name, text] of Object.entries(texts)) expect(marks.exec(text)?.[0], name).toBeUndefined();

  const traces = filesIn(join(cwd, '.taskrun/traces')).filter((file) => file.endsWith('.zip'));
  // One for each task, and one for the login.
  expect(traces.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  expect(written.filter((file) => file.endsWith('.zip'))).toEqual([]);
});

test('a screenshot shows nothing of a secret, tells no frame one, and leaves the page as it was', async () => {
  const style =
    '<style>* { font: 16px monospace; caret-color: transparent } [data-v]::after { content: attr(data-v) }</style>';
  const other = await serve({
    '/echo': (request) => `${style}Framed ${new URL(request.url, 'http://x').searchParams.get('v')}`,
    // Reports every string that is handed to this frame's copy of taskrun's script.
    '/spy': `Advert<script>const { call } = __taskrun;
      __taskrun.call = (message, ...rest) => {
        navigator.sendBeacon('/heard', message);
        return call(message, ...rest);
      }</script>`,
  });
  const foreign = other.url.replace('127.0.0.1', 'localhost');
  const site = await serve({
    '/': `<!doctype html>${style}<label>Note <input id=note size=30></label><button id=send>Send</button><div id=out></div>
      <iframe src=${foreign}/spy></iframe><p id=log>Untouched</p><script>send.onclick = () => {
        const v = note.value;
        out.innerHTML = \`<p>Plain \${v} text</p><p>Split <b>\${v.slice(0, 5)}</b>\${v.slice(5)}</p><p id=host></p>
          <p style="user-select: none; text-shadow: 20px 20px red">\${v}</p><p data-v=\${v}>Generated </p>
          <style>.a::before { content: "\${v.slice(0, 6)}" "\${v.slice(6)}" } .b::after { content: "\${v.slice(3)}" } .c::marker { content: "\${v}" }</style>
          <span class=a></span> <span class=b>\${v.slice(0, 3)}</span> \${v.slice(0, 9)}... <ul style="padding-left: 200px"><li class=c>Item</ul>
          <textarea cols=30>\${v}</textarea><input placeholder=\${v}><select><option>\${v}</select><input type=button value=\${v}>
          <svg height=30><text y=20>\${v}</text></svg><iframe src=${foreign}/echo?v=\${v} onload="done.hidden = false"></iframe><p id=done hidden>Loaded</p>\`;
        host.attachShadow({ mode: 'open' }).innerHTML = 'Shadow ' + v;
        out.querySelector('iframe').addEventListener('load', () => setTimeout(() =>
          new MutationObserver(() => { log.textContent = 'Changed'; }).observe(out, { subtree: true, attributes: true, childList: true, characterData: true })));
      }</script>`,
  });
  const model = await startStandInModel(yes());
  afterFile(model.close);
  const spec = (value: string, secrets = 'secrets: [ONE, TWO]') => `
url: ${site.url}
${secrets}
steps:
  - { fill: Note, with: "${value}" }
  - { click: Send, expect: { see: Loaded } }
  - screenshot: echoes
  - { verify: There is a form, look: true }
  - eval: () => CSS.highlights.size + document.getAnimations().length + document.adoptedStyleSheets.length
    save: left
accept: [{ see: Untouched }, { field: left, equals: 0 }]`;
  const cwd = project({
    '1.yaml': spec('${secrets.ONE}'),
    '2.yaml': spec('${secrets.TWO}'),
    '3.yaml': spec('an-open-value-1'),
    '4.yaml': spec('an-open-value-2'),
    // It has no secret of its own.
    '5.yaml': spec('first-s3cret-AB', ''),
  });
  const env = { ...model.env, ONE: 'first-s3cret-AB', TWO: 'other-h1dden-XY' };
  const { results, dir, stderr } = await taskrun(
    ['.', '--workers', '1', '--screenshots', 'failures', '--verify', 'written'],
    { cwd, env },
  );
  expect(
    results.map(({ error }) => error?.message),
    stderr,
  ).toEqual(Array(5).fill(undefined));

  // Pictures of two different secrets are the same only if neither shows.
  const shots = results.map(({ steps }) => readFileSync(join(dir, steps[3].shot.path), 'base64'));
  const sent = model.requests.map(({ body }) => /data:image[^"]+/.exec(JSON.stringify(body))[0]);
  for (const [one, two, three, four, five] of [shots, sent])
    expect([one === two, three === four, one === five]).toEqual([true, false, true]);

  const heard = other.requests.filter(({ path }) => path === '/heard').map(({ body }) => body);
  expect(heard.join()).toContain('shownPieces');
  expect(heard.join()).not.toMatch(/s3cret|h1dden/);
});

test('tokens are told from the rest of what a site stores', () => {
  const stored = JSON.stringify({
    accessToken: { value: 'Zk3x9Qm2Lp8Vt4Rw' },
    sessionStart: '2025-03-14T10:00:00Z',
    authUser: 'ann@example.com',
    author: 'writer-number-12',
    orderId: 'ORD-2025-000123',
  });
  expect(tokensIn('state', stored)).toEqual(['Zk3x9Qm2Lp8Vt4Rw']);
});
