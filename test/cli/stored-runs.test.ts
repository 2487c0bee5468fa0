import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRunFolder } from '../../src/report/index.js';
import { project, taskrun } from '../support/index.js';

/** A run that this process is still making, unless it is said to have ended. */
async function storedRun(cwd: string, { ended = true } = {}) {
  const run = await createRunFolder(join(cwd, 'reports'));
  const file = join(run.dir, 'run.json');
  const summary = {
    counts: {},
    ms: 1,
    model: { calls: 0, inputTokens: 0, outputTokens: 0 },
    interrupted: false,
  };
  if (ended) writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), summary }));
  return run;
}

describe('report', () => {
  test('finds a run by age, id or folder, and builds a page that is missing', async () => {
    const cwd = project();
    const [older, newer] = [await storedRun(cwd), await storedRun(cwd)];
    const printed = async (...args: string[]) => (await taskrun(['report', ...args], { cwd })).stdout.trim();

    expect(await printed()).toBe(join(newer.dir, 'index.html'));
    expect(await printed(older.id)).toBe(join(older.dir, 'index.html'));
    rmSync(join(older.dir, 'index.html'));
    expect(existsSync(await printed(`reports/runs/${older.id}`))).toBe(true);
    expect(await taskrun(['report', 'other'], { cwd })).toMatchObject({ code: 2 });
  });

  test('--rebuild writes the reports again', async () => {
    const cwd = project();
    const page = join((await storedRun(cwd)).dir, 'index.html');
    writeFileSync(page, 'spoilt');
    await taskrun(['report', '--rebuild'], { cwd });
    expect(readFileSync(page, 'utf8')).toContain('</html>');
  });
});

describe('clean', () => {
  test('keeps the newest, the running, and all that is not a run', async () => {
    const cwd = project({ 'reports/notes.txt': 'mine' });
    const running = await storedRun(cwd, { ended: false });
    await storedRun(cwd);
    const newest = await storedRun(cwd);
    mkdirSync(join(cwd, 'reports/runs/0-mine'));
    const left = () => readdirSync(join(cwd, 'reports/runs')).sort();

    expect((await taskrun(['clean', '--keep', '1'], { cwd })).stdout).toContain('1 deleted, 2 kept');
    expect(left()).toEqual(['0-mine', running.id, newest.id]);
    expect(existsSync(join(cwd, 'reports/latest'))).toBe(true);

    await taskrun(['clean', '--keep', '0'], { cwd });
    expect(left()).toEqual(['0-mine', running.id]);
    expect(readdirSync(join(cwd, 'reports')).sort()).toEqual(['notes.txt', 'runs']);
  });
});
