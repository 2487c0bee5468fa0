import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';
import { filesIn } from '../support/project.js';
import { certify, PASSWORD, serveTls } from './tls.js';

const BASIC = Buffer.from(`ann:${PASSWORD}`).toString('base64');

test('guarded and special sites open with their setting, and name it without', async () => {
  const leaked = [];
  const challenge = (response) =>
    void response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end('No');
  const other = await serve({
    '*': ({ headers }, response) => {
      if (headers.authorization) leaked.push(headers.authorization);
      challenge(response);
    },
  });
  const site = await serve({
    '/gate': ({ headers }, response) =>
      headers.authorization === `Basic ${BASIC}`
        ? `<p>Inside</p><p id=echo>${PASSWORD} ${BASIC}</p>`
        : challenge(response),
    '/away': (_, response) => void response.writeHead(302, { location: other.url }).end(),
    '/place': `<p id=p></p><script>navigator.geolocation.getCurrentPosition(
      ({ coords }) => (p.textContent = 'At ' + coords.latitude + (matchMedia('(prefers-color-scheme: dark)').matches ? ' dark' : '')),
      () => (p.textContent = 'Nowhere'))</script>`,
    '/time': `<p id=p></p><a href="/time?${'next'}">Next</a><button onclick="setTimeout(() => (q.textContent = 'Done'), 400)">Go</button><p id=q>Waiting</p>
      <script>p.textContent = new Date().toISOString() + ' ' + new Intl.DateTimeFormat('sv-SE').format() + ' ' + (Date.now() > +sessionStorage.last + 300 ? 'later' : 'first');
      sessionStorage.last = Date.now()</script>`,
  });
  const cwd = project({ 'keys/.keep': '', 'specs/.keep': '' });
  certify(join(cwd, 'keys'));
  const [plain, mutual] = [await serveTls(join(cwd, 'keys'), false), await serveTls(join(cwd, 'keys'), true)];
  const httpCredentials = { username: 'ann', password: PASSWORD };
  const certificate = {
    origin: mutual,
    certPath: '../keys/client.pem',
    keyPath: '../keys/client.key',
    passphrase: '${secrets.PHRASE}',
  };
  const inside = { url: `${site.url}/gate`, accept: { see: 'Inside' } };
  const hello = { url: mutual, secrets: ['PHRASE'], accept: { see: 'Hello client' } };
  const place = { url: `${site.url}/place`, steps: [{ expect: { see: 'At 48.1 dark' }, timeout: '1s' }] };
  const cases = {
    auth: [{ ...inside, browser: { httpCredentials }, extract: { echo: { css: '#echo' } } }],
    noAuth: [inside, 'browser.httpCredentials'],
    wrongAuth: [
      { ...inside, browser: { httpCredentials: { username: 'ann', password: 'not-the-1' } } },
      'browser.httpCredentials',
    ],
    otherOrigin: [{ ...inside, url: `${site.url}/away`, browser: { httpCredentials } }, '`origin`'],
    trusted: [{ url: plain, browser: { ignoreHTTPSErrors: true }, accept: { see: 'Hello' } }],
    untrusted: [{ url: plain, accept: { see: 'Hello' } }, 'browser.ignoreHTTPSErrors'],
    mutual: [{ ...hello, browser: { ignoreHTTPSErrors: true, clientCertificates: [certificate] } }],
    mutualUntrusted: [
      { ...hello, browser: { clientCertificates: [certificate] } },
      'browser.ignoreHTTPSErrors',
    ],
    noCertificate: [{ ...hello, browser: { ignoreHTTPSErrors: true } }, 'browser.clientCertificates'],
    wrongPhrase: [
      { ...hello, browser: { clientCertificates: { ...certificate, passphrase: 'not-the-2' } } },
      '`passphrase`',
    ],
    place: [{ ...place, browser: { geolocation: { latitude: 48.1, longitude: 11.6 }, colorScheme: 'dark' } }],
    placeDenied: [place, 'browser.geolocation'],
    clock: [
      {
        url: `${site.url}/time`,
        browser: { clock: '2020-01-31T01:00', timezone: 'Asia/Tokyo' },
        steps: [{ click: 'Go' }, { extract: { state: { css: '#q' } } }, { click: 'Next' }],
        accept: [
          { field: 'state', equals: 'Done' },
          { see: '2020-01-30T16:00' },
          { see: '${today} later' },
          { see: '2020-01-31' },
        ],
      },
    ],
  };
  for (const [name, [spec]] of Object.entries(cases))
    writeFileSync(join(cwd, 'specs', `${name}.yaml`), JSON.stringify(spec));

  const { results, dir, stdout, stderr } = await taskrun(['specs', '--screenshots', 'off'], {
    cwd,
    env: { PHRASE: PASSWORD },
  });
  for (const [name, [, advice]] of Object.entries(cases)) {
    const result = results.find((each) => each.name === name);
    if (advice) expect.soft(result?.error?.message, name).toContain(advice);
    else expect.soft(result?.status, `${name} ${result?.error?.message}${stderr}`).toBe('passed');
  }
  expect(other.requests.length).toBeGreaterThan(0);
  expect(leaked).toEqual([]);
  const written = [stdout, ...filesIn(dir).map((file) => readFileSync(file, 'utf8'))].join();
  for (const secret of [PASSWORD, BASIC]) expect(written).not.toContain(secret);
}, 120_000);

test('mistakes in these settings are named with their lines', async () => {
  const cwd = project({
    'a.yaml': `url: https://127.0.0.1:1/
browser:
  httpCredentials: { username: ann, password: "\${secrets.NONE}" }
  clientCertificates:
    - origin: https://127.0.0.1:1
      pfxPath: gone.pfx
    - { origin: "https://127.0.0.1:2", pfxPath: b.pfx, passphrase: ${PASSWORD} }
  clock: 2027-02-30T09:00
accept: { see: x }`,
  });
  const { code, stderr } = await taskrun(['a.yaml'], { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(/a\.yaml:3.*`NONE` is not listed/s);
  expect(stderr).toMatch(/a\.yaml:6.*There is no file `gone\.pfx`/s);
  expect(stderr).toMatch(/a\.yaml:8.*is not a time/s);
  expect(stderr).not.toContain(PASSWORD.slice(0, 8));
});
