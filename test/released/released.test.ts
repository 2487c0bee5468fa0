import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outcomes } from '../batch/desk.js';
import { openSite } from '../chaos/site.js';
import { afterFile } from '../support/cleanup.js';
import { taskrun } from '../support/index.js';
import { releasedProject } from './project.js';

async function opened(reports: 'killed' | 'finished') {
  const site = await openSite();
  afterFile(site.close);
  const found = releasedProject(reports);
  const { cwd } = found;
  return {
    ...found,
    site,
    run: (...args: string[]) => taskrun(args, { cwd, env: { DESK: site.url } }),
    saveRows: (text: string) => writeFileSync(join(cwd, 'items.csv'), text),
  };
}

test('a killed run that an empty one hides is resumed, with its login and its lock', async () => {
  const { cwd, ids, site, run, saveRows } = await opened('killed');
  const lock = () => JSON.parse(readFileSync(join(cwd, 'order.lock.json'), 'utf8'));
  const { version: _, ...learnt } = lock();
  expect((await run('clean', '--keep', '0')).stdout).toContain('0 deleted, 2 kept');
  expect(await run('order.yaml')).toMatchObject({ code: 2, stderr: expect.stringContaining('3 rows') });

  // Of the row in hand, that version kept only a hash of all its values.
  saveRows('item,note\napple,\npear,ripe\nplum,ask\nfig,\nlime,\n');
  expect(await run('order.yaml', '--resume')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Put the rows back'),
  });

  saveRows('item,note\nlime,\nfig,later\nplum,\npear,done\napple,done\n');
  const { code, stdout } = await run('order.yaml', '--resume');
  expect(stdout).toContain(`Continuing runs ${ids.join(', ')}`);
  expect(site).toMatchObject({ orders: ['lime', 'fig'], logins: 0 });
  expect(outcomes(cwd)).toEqual([
    'apple: passed',
    'fig: passed',
    'lime: passed',
    'pear: passed',
    'plum: INTERRUPTED',
  ]);
  expect(code).toBe(3);
  expect(lock()).toMatchObject(learnt);
  expect(JSON.parse(readFileSync(join(cwd, 'reports/latest/run.json'), 'utf8')).version).toBe(2);
  expect((await run('clean', '--keep', '0')).stdout).toContain('2 deleted, 0 kept');
});

test('finished shards are reported, continued with the rows that they were dealt, and merged', async () => {
  const { cwd, ids, site, run, saveRows } = await opened('finished');
  const page = (await run('report', ids[0], '--no-open')).stdout.trim();
  expect(readFileSync(page, 'utf8')).toContain('<title>2 passed');

  const resumed = await run('order.yaml', '--shard', '2/2', '--resume');
  expect(resumed).toMatchObject({ code: 0, stdout: expect.stringContaining('3 tasks done, none left') });
  expect(await run('merge', 'reports')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('5 passed'),
  });
  expect(new Set(outcomes(cwd)).size).toBe(5);

  saveRows('item,note\napple,done\npear,done\nplum,done\nfig,done\nlime,done\n');
  expect(await run('order.yaml', '--shard', '1/2', '--resume')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Put them back'),
  });
  expect(site.orders).toEqual([]);
});
