import { cpSync, readFileSync, realpathSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { rebuildReports } from '../../src/report/index.js';
import { Preparation } from '../../src/run/prepare.js';
import { loadProject, type Project } from '../../src/spec/index.js';
import { items, openDesk, until } from '../batch/desk.js';
import { EDITORS, filesOf } from '../chaos/mistakes.js';
import { releasedProject } from '../released/project.js';
import { launch, project } from '../support/index.js';
import { fc } from './support.js';

// Each case copies and rewrites a folder, so there are fewer than elsewhere.
const { seed, numRuns } = fc.readConfigureGlobal();

type Spoil = (file: string) => void;

const cut = fc.tuple(fc.nat(100_000), fc.boolean()).map(
  ([place, isAtLineEnd]): Spoil =>
    (file) => {
      const bytes = readFileSync(file);
      const length = place % (bytes.length + 1);
      truncateSync(file, isAtLineEnd ? bytes.lastIndexOf('\n', length) + 1 : length);
    },
);
const saved =
  (edit): Spoil =>
  (file) =>
    writeFileSync(file, edit(readFileSync(file, 'utf8')));
const spoil = fc.oneof({ arbitrary: cut, weight: 3 }, fc.constantFrom(...Object.values(EDITORS).map(saved)));

/** Both runs ordered apple and pear, and were killed while they ordered plum. */
async function killedRun() {
  const desk = await openDesk({ onOrder: (item) => (item === 'plum' ? null : undefined) });
  const cwd = project({
    'order.yaml': desk.spec(),
    'items.csv': items('apple', 'pear', 'plum', 'fig', 'lime'),
  });
  const { child, ended } = launch(['order.yaml', '--workers', '1', '--screenshots', 'off'], { cwd });
  await until(() => desk.orders.includes('plum'));
  child.kill('SIGKILL');
  await ended;
  return { cwd, dir: realpathSync(join(cwd, 'reports/latest')) };
}

function releasedRun() {
  const { cwd, dirs } = releasedProject('killed');
  rmSync(dirs[1], { recursive: true });
  return { cwd, dir: dirs[0] };
}

describe.each([
  ['a killed run', killedRun],
  ['a killed run of version 1', releasedRun],
])('%s', (_, make) => {
  let loaded: Project;
  let dir: string;
  const backup = project();
  beforeAll(async () => {
    const made = await make();
    dir = made.dir;
    cpSync(dir, backup, { recursive: true });
    loaded = await loadProject({
      cwd: made.cwd,
      files: ['order.yaml'],
      env: { DESK: 'unused' },
      resume: true,
    });
  });

  /** All of a resume up to its first task. Gives the rows that it would run. */
  async function resume() {
    const prepared = new Preparation(loaded.specs, loaded.settings);
    try {
      await prepared.read();
      await rebuildReports((await prepared.openFolder()).dir);
      expect(prepared.size.tasks).toBe(5);
      const { todo } = prepared.queues[0].backlog;
      return Array.from({ length: todo.length }, () => todo.shift().row.item);
    } finally {
      prepared.close();
    }
  }

  async function afterSpoiling(spoilt: [string, Spoil][]) {
    rmSync(dir, { recursive: true });
    cpSync(backup, dir, { recursive: true });
    for (const [name, spoil] of spoilt) {
      spoil(join(dir, name));
      // An owner's file that has only just changed is given time to be written.
      utimesSync(join(dir, name), 0, 0);
    }
    const outcome = await resume().catch((error) => error);
    if (outcome instanceof UsageError) {
      expect(spoilt.filter(([name]) => outcome.message.includes(join(dir, name)))).not.toEqual([]);
      return 'refused';
    }
    expect(outcome).toEqual(['fig', 'lime']);
    expect(await resume()).toEqual(['fig', 'lime']);
    return 'resumed';
  }

  test('with any one file cut or edited, resumes rightly or is refused by that name', async () => {
    for (const [index, name] of filesOf(backup).entries()) {
      const holds = fc.asyncProperty(spoil, async (how) => void (await afterSpoiling([[name, how]])));
      await fc.assert(holds, { seed: seed + index, numRuns: Math.ceil(numRuns / 40) });
    }
  });

  test.each(['a byte-order mark', 'Windows line ends', 'no last line end', 'blank lines'])(
    'resumes with %s in every file',
    async (edit) => {
      expect(await afterSpoiling(filesOf(backup).map((name) => [name, saved(EDITORS[edit])]))).toBe(
        'resumed',
      );
    },
  );

  test.each(['run.json', 'marks.jsonl', 'results.jsonl', 'events.jsonl', 'owners/1'])(
    'resumes with an empty %s',
    async (name) => {
      expect(await afterSpoiling([[name, (file) => truncateSync(file)]])).toBe('resumed');
    },
  );

  // Version 1 has nothing outside its files' contents by which to notice that.
  test.runIf(make === killedRun)('with many files spoilt at once, the same holds', async () => {
    const each = Object.fromEntries(filesOf(backup).map((name) => [name, spoil]));
    const some = fc.record(each, { requiredKeys: [] });
    await fc.assert(
      fc.asyncProperty(some, async (all) => void (await afterSpoiling(Object.entries(all)))),
      { numRuns: Math.ceil(numRuns / 4) },
    );
  });
});
