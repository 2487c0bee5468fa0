import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { installRedis, startRedis } from '../batch/redis.js';
import { service } from '../service/support.js';
import { freePort, launch, project, serve, taskrun } from '../support/index.js';
import { filesIn } from '../support/project.js';
import { certify, PASSWORD, serveTls } from './tls.js';

const KEY = 'key-55kd83hq02';
const cwd = project({
  'seed.yaml': `secrets: [KEY]\nurl: data:text/html,<b>\${secrets.KEY}</b>\nextract: { key: { css: b } }\naccept: { field: key, minLength: 5 }`,
});
certify(cwd);
const url = await serveTls(cwd, true);
const echo = await serve({ '*': ({ headers }) => `<p>${headers['x-seed']}</p>` });
const clientCertificates = {
  origin: url,
  certPath: 'client.pem',
  keyPath: 'client.key',
  passphrase: PASSWORD,
};
const write = (name, content, lead = '') => writeFileSync(join(cwd, name), lead + JSON.stringify(content));
write('taskrun.config.yaml', {
  setup: 'seed.yaml',
  screenshots: 'off',
  browser: { ignoreHTTPSErrors: true, clientCertificates },
});
write('use.yaml', {
  url: `${url}/?k=\${setup.key}`,
  extract: { greeting: { css: 'body' } },
  accept: [{ see: 'Hello client' }, { looksLike: 'hello' }],
});

beforeAll(async () => {
  const { code, stdout, stderr } = await taskrun(['use.yaml', '--update-snapshots'], { cwd, env: { KEY } });
  expect(code, stdout + stderr).toBe(0);
}, 60_000);

test.skipIf(installRedis() && !process.env.CI)(
  "a worker gets the certificate, the baseline and the setup's values",
  async () => {
    const redis = await startRedis(await freePort());
    const worker = launch(['worker', '--queue', redis.url]);
    try {
      await vi.waitUntil(() => worker.output.stdout.includes('Waiting for tasks'), { timeout: 30_000 });
      const { code, stdout, dir } = await taskrun(['use.yaml', '--queue', redis.url], { cwd, env: { KEY } });
      expect(code, stdout).toBe(0);
      expect(
        filesIn(dir)
          .map((file) => readFileSync(file, 'utf8'))
          .join(),
      ).not.toContain(KEY);
    } finally {
      worker.child.kill();
      await worker.ended;
      await redis.stop();
    }
  },
  90_000,
);

test("a served spec has the certificate and the setup, and a caller's has neither", async () => {
  const mark =
    '# Saved from a page. Until this line is removed, the service gives this spec no secret, login or header.\n';
  write('callers.yaml', { url, browser: { clientCertificates }, accept: { see: 'Hello' } }, mark);
  const { run, call, open } = await service(cwd, ['.'], { KEY });
  expect(await run('use')).toMatchObject({ status: 'passed', data: { greeting: 'Hello client' } });
  expect(JSON.stringify(await run('callers'))).toContain('Only a served spec may use a client certificate');
  expect(JSON.stringify(await run('seed'))).toContain('SPEC_NOT_FOUND');
  expect(JSON.stringify(await call('POST /pages', { url }))).toContain('browser.clientCertificates');
  const page = await open('data:text/html,<input type=file aria-label=File>');
  expect(JSON.stringify(await page('POST /upload', { upload: 'File', with: 'client.key' }))).toContain(
    'A caller cannot upload',
  );
}, 90_000);

test("the config's headers may use what the setup saves", async () => {
  write('headers.json', { setup: 'seed.yaml', browser: { headers: { 'X-Seed': '${setup.key}' } } });
  write('echo.yaml', { url: echo.url, accept: { see: '${setup.key}' } });
  const { code, stdout, stderr } = await taskrun(['echo.yaml', '--config', 'headers.json'], {
    cwd,
    env: { KEY },
  });
  expect(code, stdout + stderr).toBe(0);
}, 60_000);
