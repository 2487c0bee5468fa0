import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { readWorkbook } from '../../src/core/files/workbook.js';
import { xlsxParts } from '../../src/report/xlsx.js';
import { project } from '../support/index.js';
import { failed, passed, record } from './sample.js';

async function workbookOf(records) {
  const parts = [];
  for await (const part of xlsxParts(() => [{ data: { records } }])) parts.push(part);
  return Buffer.concat(parts);
}

const rowsOf = async (bytes) => (await readXlsx(bytes)).sheets[0].rows;

test('with no `from`, every format has the whole table', async () => {
  const output = ['csv', 'md', 'json', 'xlsx'].map((ending) => ({ file: `all.${ending}` }));
  const lines = [
    { row: { q: 'a' }, data: { title: 'Tea', price: 3 } },
    { row: { q: 'b' }, data: { title: 'Jam', price: 4.5 } },
  ];
  const results = [
    ...lines.map((line) => passed({ ...line, output })),
    failed({ data: { title: 'No' }, output }),
  ];
  const { dir, read } = await record(project(), results);
  expect(read('all.csv')).toBe(read('data/specs/shop.csv'));
  expect(read('all.md')).toBe(
    '| q | title | price |\n| --- | --- | --- |\n| a | Tea | 3 |\n| b | Jam | 4.5 |\n',
  );
  expect(JSON.parse(read('all.json'))).toEqual(lines);
  expect(await rowsOf(readFileSync(join(dir, 'all.xlsx')))).toEqual([
    ['q', 'title', 'price'],
    ['a', 'Tea', 3],
    ['b', 'Jam', 4.5],
  ]);
});

test.each([
  [
    ['-3.5', '12', 'n/a'],
    [-3.5, 12, 'n/a'],
  ],
  [
    ['24.50', '3.25'],
    [24.5, 3.25],
  ],
  [
    ['007', '123', 5],
    ['007', '123', 5],
  ],
  [['1.10', '1.9']],
  [['1.299', '12']],
  [['4111111111111111', '+4420']],
  [['=1+1', '@SUM(A1)', '#N/A', ' a\u0001\r\n<b>', '_x0041_', '\uffff']],
])('a column of %j is shown as it was written', async (values, stored = values) => {
  const bytes = await workbookOf(values.map((value) => ({ value })));
  expect((await rowsOf(bytes)).flat()).toEqual(['value', ...stored]);
  const [{ lines }] = await readWorkbook(bytes);
  expect(lines.slice(1).map(({ shown }) => shown[0])).toEqual(values.map((value) => String(value).trim()));
});

test("a text too long for one of Excel's cells goes on in the next", async () => {
  const answer = '答😀'.repeat(20_000);
  const [, cells] = await rowsOf(await workbookOf([{ answer }]));
  expect(cells.join('')).toBe(answer);
  for (const cell of cells) expect(cell.length).toBeLessThan(32_767);
});

test('more columns than Excel takes are refused', async () => {
  const wide = Object.fromEntries(Array.from({ length: 16_385 }, (_, index) => [`c${index}`, index]));
  await expect(workbookOf([wide])).rejects.toThrow('16,385 columns');
});
