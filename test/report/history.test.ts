import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rebuildReports } from '../../src/report/index.js';
import { project } from '../support/index.js';
import { blocksOf, failed, passed, record, shot, step } from './sample.js';

let time = Date.parse('2026-01-01');
const at = (id, fields = {}) => ({ id, startedAt: new Date(time++).toISOString(), ...fields });
const historyIn = ({ read }) =>
  Object.fromEntries(blocksOf(read('index.html'), 'listings').map(({ id, history }) => [id, history]));

test('a task is matched by its id, not its place, and a copied result counts once', async () => {
  const out = project();
  const kept = passed(at('a'));
  await record(out, [kept, failed(at('b'))]);
  await record(out, [kept]);
  await record(out, [passed(at('other', { spec: 'other.yaml' }))]);
  await record(out, [
    passed(at('b', { repeat: 1 })),
    failed(at('b_r2', { repeat: 2 })),
    passed(at('a', { status: 'skipped' })),
  ]);
  await record(out, [passed(at('a', { retried: [{ code: 'TIMEOUT', message: '' }] }))]);
  const last = await record(out, [passed(at('new')), passed(at('b')), passed(at('a'))]);
  expect(historyIn(last)).toEqual({ new: undefined, a: 'r-p', b: '-m-f' });
});

test('only the last ten outcomes are kept', async () => {
  const out = project();
  for (let run = 0; run < 12; run++) await record(out, [run < 3 ? failed(at('a')) : passed(at('a'))]);
  expect(historyIn(await record(out, [passed(at('a'))]))).toEqual({ a: 'pppppppppf' });
});

test('runs without an index are read, and damaged or newer ones are passed over', async () => {
  const out = project();
  const change = async (result, files) => {
    const { dir } = await record(out, [result]);
    for (const [name, text] of Object.entries(files))
      text === null ? rmSync(join(dir, name)) : writeFileSync(join(dir, name), text);
  };
  await change(failed(at('a')), { 'outcomes.jsonl': null });
  await change(passed(at('a')), { 'outcomes.jsonl': '{"bytes":', 'run.json': '' });
  await change(failed(at('a')), { 'results.jsonl': 'oops\n' });
  await change(failed(at('a')), { 'run.json': '{"version":99}' });
  await record(out, [failed(at('a'))], { ends: false });
  writeFileSync(join(out, 'runs/20200101-000000-000'), 'not a folder');
  expect(historyIn(await record(out, [passed(at('a'))]))).toEqual({ a: 'fpf' });
});

test("the last pass's screenshot of the same step is copied, and outlives its run", async () => {
  const out = project();
  const pass = async (path, content) => {
    const steps = [
      step({ shot: shot('shots/other.jpg') }),
      step({ id: 'accept', name: 'accept', shot: shot(path) }),
    ];
    const { dir } = await record(out, [passed(at('a', { steps }))]);
    mkdirSync(join(dir, 'shots'));
    if (content) writeFileSync(join(dir, path), content);
  };
  await pass('shots/a-2.jpg', 'older');
  await pass('shots/a-2.jpg', 'wanted');
  await pass('shots/lost.jpg');
  await pass('../../outside.jpg', 'outside');
  const { dir } = await record(out, [failed(at('a'))]);

  const copy = join(project(), 'copy');
  cpSync(dir, copy, { recursive: true });
  rmSync(join(out, 'runs'), { recursive: true });
  await rebuildReports(copy);
  const html = readFileSync(join(copy, 'index.html'), 'utf8');
  const [{ lastPass }] = blocksOf(html, 'results');
  expect(readFileSync(join(copy, lastPass.shot.path), 'utf8')).toBe('wanted');
  expect(blocksOf(html, 'listings')[0].history).toBe('pppp');
});
