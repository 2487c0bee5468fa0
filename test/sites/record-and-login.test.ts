import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { isInstalled } from '../../scripts/lib/programs.js';
import { afterFile } from '../support/cleanup.js';
import { launch, project, taskrun } from '../support/index.js';
import { certify, PASSWORD, serveTls } from './tls.js';

const cwd = project({ '_login.yaml': 'steps: [{ goto: /, expect: { see: Hello client } }]' });
certify(cwd);
const url = await serveTls(cwd, true, true);
const browser = {
  ignoreHTTPSErrors: true,
  httpCredentials: { username: 'ann', password: PASSWORD },
  clientCertificates: { origin: url, pfxPath: 'client.pfx', passphrase: PASSWORD },
};
const WRONG_PASSWORD = { httpCredentials: { username: 'ann', password: 'not-the-1' } };
const configure = (changes = {}) =>
  writeFileSync(join(cwd, 'taskrun.config.yaml'), JSON.stringify({ browser: { ...browser, ...changes } }));

test('a login file gets the credentials and a pfx certificate at the site of --url', async () => {
  configure();
  const { stdout, stderr } = await taskrun(['login', 'me', '--login', '_login.yaml', '--url', url], { cwd });
  expect(stdout + stderr).toContain('Saved the login "me"');
});

describe.skipIf(!isInstalled('Xvfb') && !process.env.CI)('in a window (needs Xvfb)', () => {
  const env = { DISPLAY: '' };
  const RECORD = ['record', url, '--save', 'job.yaml'];

  beforeAll(async () => {
    const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    afterFile(() => screen.kill());
    env.DISPLAY = `:${String((await once(screen.stdout, 'data'))[0]).trim()}`;
  });

  test.each([
    ['record', RECORD, { ignoreHTTPSErrors: false }, 'browser.ignoreHTTPSErrors'],
    ['login', ['login', 'you', '--url', url], WRONG_PASSWORD, 'browser.httpCredentials'],
  ])('%s stops at a gate that only a setting opens', async (_name, args, changes, setting) => {
    configure(changes);
    const { code, stderr } = await taskrun(args, { cwd, env });
    expect(stderr).toContain(setting);
    expect(code).not.toBe(0);
    expect(existsSync(join(cwd, 'job.yaml'))).toBe(false);
  });

  test('record passes the gates', async () => {
    configure();
    const { child, output, ended } = launch(RECORD, { cwd, env });
    await expect.poll(() => output.stdout + output.stderr, { timeout: 30_000 }).toContain('Recording to');
    child.kill('SIGINT');
    const { stdout } = await ended;
    expect(stdout).toContain('see: Hello client');
    expect(stdout).not.toContain(PASSWORD);
  });
});
