import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { descendantsOf, survivorsOf } from '../cli/processes.js';
import { afterFile } from '../support/cleanup.js';
import { project, serve, taskrun } from '../support/index.js';
import { refused } from './support.js';

const site = await serve({
  '*': `<title>Form</title><label>Name <input id=who></label><button onclick="out.append('Saved ' + who.value)">Save</button><p id=out></p>`,
});

function commandsIn(cwd: string) {
  const browser = async (...args: string[]) => {
    const { stdout, stderr, code } = await taskrun(['browser', ...args], { cwd });
    expect(stderr).toBe('');
    return { exit: code, ...JSON.parse(stdout) };
  };
  afterFile(() => browser('stop'));
  return browser;
}

const processAt = (pid: number) => [{ pid, parent: 0, command: '' }];

test('racing commands share one service, which drives pages, saves a spec and stops', async () => {
  const cwd = project();
  const browser = commandsIn(cwd);
  expect(await browser('status')).toEqual({ exit: 0, ok: true, running: false });
  const opened = await Promise.all(
    ['a', 'b', 'a'].map((alias) => browser('open', site.url, '--alias', alias)),
  );
  expect(opened.filter(({ ok }) => !ok)).toMatchObject([{ exit: 1, ...refused('ALIAS_EXISTS') }]);
  expect((await browser('list')).pages).toHaveLength(2);
  expect(statSync(join(cwd, '.taskrun/browser/service.json')).mode & 0o077).toBe(0);

  expect((await browser('digest', 'a')).digest).toContain('[2] button "Save"');
  expect(await browser('fill', 'a', 'Name', '007 ${x}')).toMatchObject({ exit: 0, ok: true });
  expect(await browser('click', 'a', '[2]')).toMatchObject({ ok: true });
  expect(await browser('wait', 'a', 'see: Saved 007')).toMatchObject({ ok: true });
  const answers = await Promise.all([
    browser('eval', 'a', 'out.textContent'),
    browser('wait', 'b', 'Saved', '--timeout', '300ms'),
    browser('text', 'c'),
    browser('click', 'a'),
    browser('screenshot', 'b', 'shot.png'),
  ]);
  expect(answers).toMatchObject([
    { result: 'Saved 007 ${x}' },
    refused('TIMEOUT'),
    refused('PAGE_NOT_FOUND'),
    { exit: 2, ...refused('BAD_REQUEST', 'target') },
    { ok: true },
  ]);
  expect(readFileSync(join(cwd, 'shot.png')).toString('latin1', 1, 4)).toBe('PNG');
  expect(await browser('save', 'a', 'form.yaml', '--accept', 'see: Saved 007')).toMatchObject({ ok: true });
  expect((await taskrun(['form.yaml'], { cwd })).code).toBe(0);

  const { pid } = await browser('status');
  const processes = [...processAt(pid), ...descendantsOf(pid)];
  expect(await browser('stop')).toMatchObject({ ok: true, stopped: true });
  await expect.poll(() => survivorsOf(processes), { timeout: 15_000 }).toEqual([]);
}, 120_000);

test('a service that was killed is replaced, and an idle one ends', async () => {
  const browser = commandsIn(project());
  const killed = await browser('start');
  process.kill(killed.pid, 'SIGKILL');
  const { pid, started } = await browser('start', '--idle', '2s');
  expect(started).toBe(true);
  await expect.poll(() => survivorsOf(processAt(pid)), { timeout: 20_000 }).toEqual([]);
});

test('a service that cannot start says why', async () => {
  const browser = commandsIn(project({ 'taskrun.config.yaml': 'baseUlr: http://127.0.0.1' }));
  expect(await browser('list')).toMatchObject({ exit: 3, ...refused('DAEMON_UNREACHABLE', 'baseUrl') });
});
