import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, describe, expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { project, taskrun } from '../support/index.js';
import { loginSite, PASSWORD } from './site.js';

const hasScreen = spawnSync('Xvfb', ['-help']).error === undefined;

describe.skipIf(!hasScreen && !process.env.CI)('taskrun login in a window (needs Xvfb)', () => {
  let DISPLAY: string;

  beforeAll(async () => {
    const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    afterFile(() => screen.kill());
    DISPLAY = `:${String((await once(screen.stdout, 'data'))[0]).trim()}`;
  });

  // The page's script stands in for the person, who is there only the first time.
  test.each([
    ['ends when `valid` holds', '{ name: me, valid: { see: Hello } }', 'location.reload()'],
    ['ends when the window is closed', 'me', 'window.close()'],
  ])('%s', async (_, session, afterwards) => {
    const person = `<input type=password><script>fetch('/login', { method: 'POST', body: 'user=ann&password=${PASSWORD}' })
      .then(() => setTimeout(() => ${afterwards}, 500))</script>`;
    const site = await loginSite({
      '/chat': (request) =>
        site.tokens.some((token) => request.headers.cookie?.includes(token)) ? 'Hello ann' : person,
    });
    const cwd = project({
      'chat.yaml': `url: ${site.url}/chat\nsession: ${session}\naccept: { see: Hello ann }`,
    });
    const saving = await taskrun(['login', 'me'], { cwd, env: { DISPLAY } });
    expect(saving.stdout + saving.stderr).toContain('Saved the login "me"');
    expect((await taskrun(['chat.yaml'], { cwd })).code).toBe(0);
    expect(site.logins).toEqual(['ann']);
  });
});
