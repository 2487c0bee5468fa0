// Crawls with a session, through a proxy, on hash routes and in Firefox.
import { expect, test, vi } from 'vitest';
import { isInstalled } from '../../scripts/lib/programs.js';
import { project, serve, taskrun } from '../support/index.js';
import { answer, crawl, outcomes, page, READS, redirect } from './site.js';

vi.setConfig({ testTimeout: 180_000 });

test('with a session, no link signs out, and a redirect to another host is told from an ended login', async () => {
  // Nothing on it says that it is where logins happen.
  const other = await serve({ '/': page('Other') });
  let logins = 0;
  let hasEnded = false;
  const links = ['/away', '/broken', '/ends', '/logout?key=f0rg3ry', '/index.php?do=logout', '/#/signout'];
  const site = await serve({
    '/login': ({ method }, response) =>
      method === 'GET'
        ? '<form method=post><button>Go</button></form>'
        : void response.writeHead(303, { location: '/', 'set-cookie': `login=${++logins}` }).end(),
    '/away': redirect(other.url),
    '/broken': redirect(`${other.url}/gone`),
    '*': (request, response) => {
      hasEnded ||= request.url === '/ends';
      if (request.headers.cookie !== `login=${hasEnded ? 2 : 1}`)
        return redirect(other.url)(request, response);
      return `${page('Ann', ...links)}<nav hidden><a href="/exit">Log out</a></nav>`;
    },
  });
  const cwd = project({
    'login.yaml': `steps: [{ goto: "${site.url}/login" }, { click: Go }]`,
    't.yaml': `url: ${site.url}
session: { name: ann, login: login.yaml, valid: { see: Ann } }
follow: true
robots: ignore
${READS}`,
  });
  const { stdout } = await taskrun(['t.yaml', '--workers', '1', '--screenshots', 'off'], { cwd });

  expect(outcomes(cwd)).toEqual(['/ passed', '/ends passed']);
  expect(logins).toBe(2);
  expect(stdout).toMatch(/left out 2 addresses, such as .*: redirected to another host/);
  expect(stdout).toMatch(/left out 4 addresses, such as .*: a link that signs out/);
  expect(stdout).not.toContain('f0rg3ry');
  expect(site.requests.filter(({ url }) => /logout|exit/.test(url))).toEqual([]);
});

test('robots.txt and sitemaps come through a proxy that makes no tunnels', async () => {
  const files = {
    '/robots.txt': 'User-agent: *\nDisallow: /private',
    '/sitemap.txt': 'http://docs.test/a\nhttp://docs.test/private',
  };
  const proxy = await serve({
    '*': ({ url = '', headers }, response) => {
      if (headers['proxy-authorization'] !== `Basic ${btoa('me:pr0xy-pass')}`)
        return void response.writeHead(407, { 'proxy-authenticate': 'Basic' }).end();
      if (headers.authorization !== `Basic ${btoa('ann:open-sesame')}`)
        return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
      return files[new URL(url).pathname] ?? page('A');
    },
  });
  const run = await crawl(`rows: { sitemap: "http://docs.test/sitemap.txt" }
browser:
  proxy: { server: "${proxy.url}", username: me, password: pr0xy-pass }
  httpCredentials: { username: ann, password: open-sesame }
${READS}`);
  expect([run.code, run.outcomes]).toEqual([0, ['/a passed']]);
  expect(run.stdout).toContain('left out http://docs.test/private: disallowed by robots.txt');
});

test('each hash route is one task, and one that turns into a login page fails', async () => {
  const site = await serve({
    '/': `${page('App', '#/docs/a', '#/docs/a/', '#/docs/a#part', '#/docs/members', '#/shop')}<script>
      if (location.hash === '#/docs/members') {
        history.replaceState(null, '', '#/login');
        document.body.innerHTML = '<h1>Sign in</h1><input type=password>';
      }</script>`,
  });
  const run = await crawl(`url: ${site.url}\nfollow: { match: "/#/docs/*" }\nrobots: ignore\n${READS}`, [
    '--workers',
    '1',
  ]);
  expect(run.outcomes).toEqual(['/ passed', '/#/docs/a passed', '/#/docs/members failed']);
  expect(run.stdout).toContain('is redirected to a login page');
});

test.skipIf(!process.env.CI && !isInstalled('firefox-esr'))(
  'in Firefox, a redirect is judged before it is followed, and a download is no task',
  async () => {
    const other = await serve({ '*': page('Other') });
    const site = await serve({
      '/robots.txt': answer(404),
      '/': page('Home', '/twice', '/moved', '/export'),
      '/twice': redirect('/away'),
      '/away': redirect(other.url),
      '/moved': redirect('/new'),
      '/new': page('New'),
      '/export': (_, response) =>
        void response.writeHead(200, { 'content-disposition': 'attachment' }).end('x'),
    });
    const run = await crawl(`url: ${site.url}\nfollow: true\n${READS}`, [
      '--browser',
      'firefox',
      '--workers',
      '1',
    ]);
    expect(run.outcomes).toEqual(['/ passed', '/new passed']);
    expect(other.requests).toEqual([]);
  },
);
