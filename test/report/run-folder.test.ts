import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRunFolder, listRuns } from '../../src/report/index.js';
import { project } from '../support/index.js';
import { record } from './sample.js';

test('runs that start together get their own folders, in order, and latest is the newest', async () => {
  const out = project();
  const runs = await Promise.all(Array.from({ length: 20 }, () => createRunFolder(out)));
  expect(new Set(runs.map((run) => run.dir)).size).toBe(20);
  expect((await listRuns(out)).map((run) => run.id)).toEqual(runs.map((run) => run.id));
  expect(realpathSync(join(out, 'latest'))).toBe(runs.at(-1).dir);
});

test('ended, killed and running runs are told apart, and other folders left out', async () => {
  const out = project({ 'runs/notes/todo.txt': '' });
  await record(out, []);
  const killed = join((await createRunFolder(out)).dir, 'run.json');
  const { pid } = spawnSync(process.execPath, ['--version']);
  writeFileSync(killed, JSON.stringify({ ...JSON.parse(readFileSync(killed, 'utf8')), pid }));
  await createRunFolder(out);
  expect(await listRuns(out)).toMatchObject([
    { ended: true, running: false },
    { ended: false, running: false },
    { ended: false, running: true },
  ]);
});

test('a folder with no runs lists none', async () => {
  expect(await listRuns(project())).toEqual([]);
});

test('an --out that is a file is refused in words', async () => {
  const out = join(project({ reports: '' }), 'reports');
  await expect(createRunFolder(out)).rejects.toThrow(/Cannot write .*part of its path is a file/);
});

test('a real folder named latest, as a copied report has, is neither deleted nor left to pass for this run', async () => {
  const out = project({ 'latest/index.html': 'kept' });
  await expect(createRunFolder(out)).rejects.toThrow(/latest should be a link/);
  expect(readFileSync(join(out, 'latest/index.html'), 'utf8')).toBe('kept');
});
