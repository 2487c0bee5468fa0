import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/index.js';
import { failed, passed, record } from './sample.js';

async function csvOf(...tasks) {
  const { read } = await record(project(), tasks.map(passed));
  const text = read('data/specs/shop.csv');
  expect(text[0]).toBe('\ufeff');
  return text.slice(1).split('\r\n').slice(0, -1);
}

test("only passed tasks' data is kept, with their rows, as soon as they end", async () => {
  const results = [passed({ row: { q: '007' }, data: { a: 1 } }), failed({ data: { a: 2 } })];
  const { read } = await record(project(), results, { ends: false });
  expect(read('data/specs/shop.jsonl')).toBe('{"row":{"q":"007"},"data":{"a":1}}\n');
});

test('the CSV has the columns of every task, and loses no value to a shared name', async () => {
  const lines = await csvOf(
    { row: { name: '问题' }, data: { name: 'a, "b"\nc', size: { w: 2 } } },
    { row: { name: 'x' }, data: { late: true, list: ['p'], none: null } },
  );
  expect(lines).toEqual([
    'name,data.name,size.w,late,list,none',
    '问题,"a, ""b""\nc",2,,,',
    'x,,,true,"[""p""]",',
  ]);
});

test('data that is one list of records gets a line for each', async () => {
  const lines = await csvOf({ row: { q: 'lamp' }, data: { hits: [{ price: 1 }, { price: 2 }] } });
  expect(lines).toEqual(['q,price', 'lamp,1', 'lamp,2']);
});

test("a lone task's list gets a line per record beside its other fields, and a batch a line per row", async () => {
  const data = { total: 3, items: [{ price: 1 }, { price: 2 }] };
  expect(await csvOf({ data })).toEqual(['price,total', '1,3', '2,3']);
  expect(await csvOf({ row: { q: 'a' }, data })).toEqual([
    'q,total,items',
    'a,3,"[{""price"":1},{""price"":2}]"',
  ]);
});

test('formulas are inert, in headers too, and negative numbers stay numbers', async () => {
  const lines = await csvOf({ data: { '=A1': '=1+1', b: '@SUM(A1)', c: '+1', d: -5, e: 'x;=1' } });
  expect(lines).toEqual(["'=A1,b,c,d,e", `'=1+1,'@SUM(A1),'+1,-5,"x;=1"`]);
});

test("a text too long for one of Excel's cells goes on in the next", async () => {
  const answer = '答😀'.repeat(20_000);
  const [header, line] = await csvOf({ data: { answer } });
  expect(header).toBe('answer,answer (part 2),answer (part 3)');
  expect(line.split(',').join('')).toBe(answer);
  for (const cell of line.split(',')) expect(cell.length).toBeLessThan(32_767);
});

test('each spec has its own files, inside data/', async () => {
  const specs = ['a.yaml', 'a.yml', 'A.yaml', 'b/a.yaml', '../../a.yaml', 'D:/x/a.yaml', '/y/a.yaml'];
  const { dir } = await record(
    project(),
    specs.map((spec) => passed({ spec, data: { spec } })),
  );
  const files = readdirSync(join(dir, 'data'), { recursive: true }).filter((file) => file.endsWith('.csv'));
  expect(files.map((file) => file.replaceAll(sep, '/')).sort()).toEqual([
    'A (3).csv',
    'D_/x/a.csv',
    '_up/_up/a.csv',
    'a (2).csv',
    'a.csv',
    'b/a.csv',
    'y/a.csv',
  ]);
});

test("a table's negative figures stay figures, and a row with no records adds no column", async () => {
  const hits = ['-3.5', '-$1,200', '-1+1', '-A1'].map((change) => ({ change }));
  const lines = await csvOf({ row: { q: 'a' }, data: { hits: [] } }, { row: { q: 'b' }, data: { hits } });
  expect(lines).toEqual(['q,change', 'a,', 'b,-3.5', 'b,"-$1,200"', "b,'-1+1", "b,'-A1"]);
  expect(await csvOf({ data: { total: 0, hits: [] } })).toEqual(['total,hits', '0,']);
});
