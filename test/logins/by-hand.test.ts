import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, describe, expect, test } from 'vitest';
import { isInstalled } from '../../scripts/lib/programs.js';
import { afterFile } from '../support/cleanup.js';
import { MAIN } from '../support/command.js';
import { project, taskrun } from '../support/index.js';
import { loginSite, PASSWORD } from './site.js';

const hasScreen = isInstalled('Xvfb');

describe.skipIf(!hasScreen && !process.env.CI)('taskrun login in a window (needs Xvfb)', () => {
  let DISPLAY: string;

  beforeAll(async () => {
    const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    afterFile(() => screen.kill());
    await once(screen, 'spawn');
    DISPLAY = `:${String((await once(screen.stdout, 'data'))[0]).trim()}`;
  });

  async function setUp(session: string) {
    // The page's script stands in for the person.
    const person = `<input type=password><script>fetch('/login', { method: 'POST', body: 'user=ann&password=${PASSWORD}' })
      .then(() => location.reload())</script>`;
    const seen = { isIn: false };
    const site = await loginSite({
      '/chat': (request) => {
        seen.isIn = site.tokens.some((token) => request.headers.cookie?.includes(token));
        return seen.isIn ? 'Hello ann' : person;
      },
    });
    const cwd = project({
      'chat.yaml': `url: ${site.url}/chat\nsession: ${session}\naccept: { see: Hello ann }`,
    });
    const expectSaved = async () => {
      expect((await taskrun(['chat.yaml'], { cwd })).code).toBe(0);
      expect(site.logins).toEqual(['ann']);
    };
    return { cwd, seen, expectSaved };
  }

  test('ends when `valid` holds', async () => {
    const { cwd, expectSaved } = await setUp('{ name: me, valid: { see: Hello } }');
    const saving = await taskrun(['login', 'me'], { cwd, env: { DISPLAY } });
    expect(saving.stdout + saving.stderr).toContain('Saved the login "me"');
    await expectSaved();
  });

  test('ends when the person presses Enter', async () => {
    const { cwd, seen, expectSaved } = await setUp('me');
    const saving = spawn(process.execPath, [MAIN, 'login', 'chat.yaml'], {
      cwd,
      env: { ...process.env, DISPLAY },
    });
    afterFile(() => saving.kill());
    await expect.poll(() => seen.isIn, { timeout: 45_000 }).toBe(true);
    saving.stdin.write('\n');
    expect(await once(saving, 'exit')).toEqual([0, null]);
    await expectSaved();
  });
});
