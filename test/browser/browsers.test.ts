import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { expect, test } from 'vitest';
import { ExtraHeaders } from '../../src/browser/context/headers.js';
import { findBrowser } from '../../src/browser/launch/executable.js';
import { descendantsOf, survivorsOf } from '../cli/processes.js';
import { loginSite, PASSWORD } from '../logins/site.js';
import { afterFile } from '../support/cleanup.js';
import { launch, project, serve, taskrun } from '../support/index.js';

const PATIENTLY = { timeout: 30_000 };
const executablePath = await findBrowser(process.env.TASKRUN_BROWSER_PATH);

/** Two sites that note the header of each request, and a page on the first that reaches both in every way. */
async function headerSites() {
  const seen: Record<string, string | undefined> = {};
  const noting = (name: string, body: (url: URL) => string) => (request, response) => {
    const url = new URL(request.url, 'http://x');
    seen[`${name} ${url.pathname}`] = request.headers['x-key'];
    response.setHeader('access-control-allow-origin', '*');
    const location = url.searchParams.get('to');
    return location ? void response.writeHead(302, { location }).end() : body(url);
  };
  const other = await serve({ '*': noting('other', () => 'Elsewhere') });
  const page = `<a href="/leave?to=${other.url}/left">Leave</a><script>
    Promise.all(['/api', '/hop?to=/hopped', '/out?to=${other.url}/redirected', '${other.url}/direct'].map((url) => fetch(url)))
      .then(() => document.body.append('Fetched'))</script>`;
  const own = await serve({ '*': noting('own', ({ pathname }) => (pathname === '/page' ? page : 'Fine')) });
  const expected = Object.fromEntries([
    ...['start', 'page', 'api', 'hop', 'hopped', 'out', 'leave'].map((path) => [`own /${path}`, 'k3y-value']),
    ...['redirected', 'direct', 'left'].map((path) => [`other /${path}`, undefined]),
  ]);
  return { own, seen, expected, start: `${own.url}/start?to=/page` };
}

test("headers go to the spec's hosts only, through redirects too", async () => {
  const { start, seen, expected } = await headerSites();
  const spec = `url: ${start}\nsecrets: [KEY]\nbrowser:\n  headers:\n    X-Key: \${secrets.KEY}
steps: [{ wait: { see: Fetched } }, { click: Leave }]\naccept: { see: Elsewhere }`;
  const run = await taskrun(['a.yaml'], { cwd: project({ 'a.yaml': spec }), env: { KEY: 'k3y-value' } });
  expect(run.code, run.stdout + run.stderr).toBe(0);
  expect(seen).toStrictEqual(expected);
});

test('so they do by the way that other browsers take', async () => {
  const { own, start, seen, expected } = await headerSites();
  const browser = await chromium.launch({ executablePath });
  afterFile(() => browser.close());
  // To Chromium, a page that was handed over comes from outside this machine.
  const page = await browser.newPage({ permissions: ['local-network-access'] });
  await new ExtraHeaders({ 'X-Key': 'k3y-value' }, [new URL(own.url).host]).relay(page.context());
  await page.goto(start, { waitUntil: 'commit' });
  await page.getByText('Fetched').waitFor();
  await page.getByText('Leave').click();
  await page.getByText('Elsewhere').waitFor();
  expect(seen).toStrictEqual(expected);
});

test('a device, a locale and a time zone are emulated, and a proxy is given its credentials', async () => {
  const site = await serve({
    '/': `<meta name=viewport content="width=device-width"><body><script>document.body.append([innerWidth,
      navigator.maxTouchPoints > 0, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone].join(' '))</script>`,
  });
  const proxy = await serve({
    '*': (request, response) => {
      const given = Buffer.from(request.headers['proxy-authorization']?.slice(6) ?? '', 'base64').toString();
      if (given === 'gate:p@ss/w0rd') return `Proxied for ${given}`;
      response.writeHead(407, { 'proxy-authenticate': 'Basic realm="proxy"' }).end();
    },
  });
  const cwd = project({
    'a.yaml': `url: ${site.url}\nbrowser: { device: pixel 7, locale: de-DE, timezone: Asia/Tokyo }\naccept: { see: 412 true de-DE Asia/Tokyo }`,
    'b.yaml': `url: ${site.url}\nsecrets: [PASS]\nbrowser: { proxy: "${proxy.url.replace('//', '//gate:${secrets.PASS}@')}" }
extract: { text: { css: body } }\naccept: { see: Proxied }`,
    '_typo.yaml': `url: ${site.url}\nbrowser: { device: Pixle 7 }\naccept: { see: x }`,
  });
  const { results } = await taskrun(['.', '--workers', '1'], { cwd, env: { PASS: 'p@ss/w0rd' } });
  expect(results.map(({ error }) => error?.message)).toEqual([undefined, undefined]);
  expect(results[1].data).toEqual({ text: 'Proxied for [secret]' });
  expect(await taskrun(['_typo.yaml'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "Pixel 7"?'),
  });
});

test('a browser that is not installed is named, with the command that gets it', async () => {
  const cwd = project({ 'a.yaml': 'url: about:blank\naccept: { see: x }' });
  const run = await taskrun(['a.yaml', '--browser', 'webkit'], {
    cwd,
    env: { PLAYWRIGHT_BROWSERS_PATH: cwd },
  });
  expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining('taskrun install webkit') });
});

test("--cdp uses a person's login, and leaves their tabs as they were", async () => {
  const site = await loginSite({
    '/mine': '<textarea></textarea>',
    // The person is asked something while the task is under way.
    '/meanwhile': async () => {
      const asking = page.waitForEvent('dialog');
      answer = page.evaluate(() => confirm('Keep the draft?'));
      dialog = await asking;
      return 'Later';
    },
  });
  let [answer, dialog] = [];
  const profile = project();
  const theirs = await chromium.launchPersistentContext(profile, {
    // The headless shell has nowhere to show a dialog, and drops it when any debugger leaves.
    executablePath: await findBrowser(process.env.TASKRUN_BROWSER_PATH, true),
    channel: 'chromium',
    args: ['--remote-debugging-port=0'],
  });
  afterFile(() => theirs.close());
  const [page] = theirs.pages();
  await page.goto(`${site.url}/mine`);
  await page.evaluate(
    (body) => fetch('/login', { method: 'POST', body }).then(() => {}),
    `user=ann&password=${PASSWORD}`,
  );
  await page.fill('textarea', 'A draft');
  const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
  const cwd = project({
    'a.yaml': `url: ${site.url}\nsession: me\nsteps: [{ goto: /meanwhile }, { goto: / }, { click: Order }]\naccept: { see: Ordered }`,
  });
  const run = () => taskrun(['a.yaml', '--cdp', `http://127.0.0.1:${port}`], { cwd });

  const { results, stderr } = await run();
  expect(
    results.map(({ status }) => status),
    stderr,
  ).toEqual(['passed']);
  expect(results[0].steps.at(-1).shot.width).toBeGreaterThan(0);
  expect(site.orders).toEqual(['ann']);
  await dialog.accept();
  expect(await answer).toBe(true);
  site.expire();
  expect((await run()).results[0].error.code).toBe('LOGIN_LOST');

  await expect.poll(() => theirs.pages().map((each) => each.url())).toEqual([`${site.url}/mine`]);
  expect(await page.inputValue('textarea')).toBe('A draft');
  expect(await page.evaluate(() => '__taskrun' in window)).toBe(false);
  expect(await theirs.cookies()).toHaveLength(1);
});

test('a crashed page or browser costs one task, and no browser outlives a run that is killed', async () => {
  const site = await serve({ '*': 'Hello' });
  const waiting = (path: string) =>
    `url: ${site.url}/${path}\nsteps: [{ wait: { see: Never }, timeout: 50s }]\naccept: { see: Never }`;
  const passing = `url: ${site.url}\naccept: { see: Hello }`;
  const cwd = project({
    '1.yaml': waiting('page'),
    '2.yaml': passing,
    '3.yaml': waiting('browser'),
    '4.yaml': passing,
    '5.yaml': waiting('run'),
  });
  const run = launch(['.', '--workers', '1'], { cwd });
  const processesAt = async (path: string) => {
    await expect.poll(() => site.requests.map((request) => request.path), PATIENTLY).toContain(path);
    return descendantsOf(run.child.pid);
  };
  for (const { pid, command } of await processesAt('/page'))
    if (command.includes('--type=renderer')) process.kill(pid, 'SIGKILL');
  const first = await processesAt('/browser');
  process.kill(
    first.findLast(
      ({ command }) => !command.includes('--type=') && command.includes('--remote-debugging-pipe'),
    ).pid,
    'SIGKILL',
  );
  const second = await processesAt('/run');
  run.child.kill('SIGKILL');

  const { results } = await run.ended;
  expect(results.map(({ error }) => error?.code)).toEqual([
    'BROWSER_ERROR',
    undefined,
    'BROWSER_ERROR',
    undefined,
  ]);
  await expect.poll(() => survivorsOf([...first, ...second]), PATIENTLY).toEqual([]);
});
