import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { sheetRows } from '../../src/extract/downloads/contents.js';
import { readRows } from '../../src/spec/rows/read.js';
import { openDesk } from '../batch/desk.js';
import { project, taskrun } from '../support/index.js';
import { onlyProblemOf, specOf } from './load.js';

const SHEET = 'xl/worksheets/sheet1.xml';
const cell = (value, format?: string) => ({ value, format });
const column = (...cells) => writeExcelFile([['Item'], ...cells.map((each) => [each])]).toBuffer();
const files = (book, rows = 'r.xlsx') => ({
  'a.yaml': `rows: ${rows}\nurl: /\${row.item}\naccept: { see: x }`,
  'r.xlsx': book,
});

function edited(book: Uint8Array, part: string, from: string | RegExp, to: string) {
  const parts = unzipSync(book);
  const text = strFromU8(parts[part]);
  expect(text).toMatch(from);
  return zipSync({ ...parts, [part]: strToU8(text.replace(from, to)) });
}

const hiding = (book: Uint8Array, row: number, how = 'hidden="1"') =>
  edited(book, SHEET, `<row r="${row}"`, `<row r="${row}" ${how}`);

async function itemsOf(book, rows?: string) {
  const items = [];
  for await (const { item } of readRows((await specOf(files(book, rows))).rows)) items.push(item);
  return items;
}

test('an error in a cell that the spec uses is refused, with its row', async () => {
  const book = edited(
    await column(cell(1), cell(2)),
    SHEET,
    /<c r="A3".*?<\/c>/,
    '<c r="A3" t="e"><v>#N/A</v></c>',
  );
  expect(await onlyProblemOf(files(book))).toContain(
    'Row 3 of r.xlsx has the error #N/A in the column `Item`',
  );
});

test('cells come as Excel shows them, and days as ISO', async () => {
  const moment = new Date('2026-03-04T09:30Z');
  const cases = [
    [cell(2134, '00000'), '02134'],
    [cell(0.15, '0%'), '15%'],
    [cell(1.1, '0.00'), '1.10'],
    [cell(2.675, '0.0'), '2.7'],
    [cell(1234.5, '"$"#,##0.00'), '$1,234.50'],
    [cell(-1234.5, '_(* #,##0.00_);_(* \\(#,##0.00\\)'), '(1,234.50)'],
    [cell(5551234567, '[<=9999999]###-####;(###) ###-####'), '(555) 123-4567'],
    [cell(42, '"INV-"0000'), 'INV-0042'],
    [cell(1.5, '# ?/?'), '1 1/2'],
    [cell(3, '0" days"'), '3 days'],
    [cell(4111111111111111), '4111111111111111'],
    [cell(0.1 + 0.2), '0.3'],
    [cell('007  x '), '007  x'],
    [cell(true), 'TRUE'],
    [cell(moment, 'dd/mm/yyyy'), '2026-03-04'],
    [cell(moment, 'yyyy"年"m"月"d"日"'), '2026-03-04'],
    [cell(moment, 'm/d/yy h:mm'), '2026-03-04T09:30'],
    [cell(moment, 'mmmm yyyy'), 'March 2026'],
    [cell(0.75, 'h:mm AM/PM'), '18:00'],
    [cell(1.5, '[h]:mm'), '36:00'],
    [cell(90 / 86400, 'mm:ss'), '01:30'],
  ];
  const book = await column(...cases.map(([written]) => written));
  const shown = cases.map(([, text]) => text);
  expect(await itemsOf(book)).toEqual(shown);
  expect((await sheetRows(book)).map(({ Item }) => Item)).toEqual(shown);
});

test('a workbook that counts its days from 1904 gives the same days and times', async () => {
  const book = await column(cell(1, 'dd/mm/yyyy'), cell(0.75, 'h:mm'), cell(1.5, '[h]:mm'));
  const mac = edited(
    book,
    'xl/workbook.xml',
    /(<workbookPr\/>)?<sheets>/,
    '<workbookPr date1904="true"/><sheets>',
  );
  expect(await itemsOf(mac)).toEqual(['1904-01-02', '18:00', '36:00']);
});

test.each(['hidden="1"', 'hidden="true"', 'ht="0" customHeight="1"'])(
  'a row with %s is left out',
  async (how) => {
    expect(await itemsOf(hiding(await column('a', 'b', 'c'), 3, how))).toEqual(['a', 'c']);
    expect(await onlyProblemOf(files(hiding(await column('a'), 2, how)))).toContain('only hidden rows');
  },
);

test('rows come from the first sheet that shows and has the columns, or the one that is named', async () => {
  const sheets = await writeExcelFile([
    { sheet: 'Notes', data: [['Read me']] },
    { sheet: 'Old', data: [['Item'], ['old']] },
    { sheet: 'New', data: [['Staff'], [], ['Code', 'Item'], [1, 'new']] },
  ]).toBuffer();
  const book = edited(sheets, 'xl/workbook.xml', 'name="Old"', 'name="Old" state="hidden"');
  expect(await itemsOf(book)).toEqual(['new']);
  expect(await itemsOf(book, '{ file: r.xlsx, sheet: old }')).toEqual(['old']);
  expect(await onlyProblemOf(files(book, '{ file: r.xlsx, sheet: Stuff }'))).toContain('`Old` and `New`');
});

test('a run says what is hidden, and neither a filter nor a new format has a row ordered twice', async () => {
  const desk = await openDesk();
  const codes = (format: string) => column(...[7, 7, 8].map((code) => cell(code, format)));
  const cwd = project({
    't.yaml': desk.spec().replace('items.csv', 'items.xlsx'),
    'items.xlsx': hiding(await codes('000'), 2),
  });
  expect(await taskrun(['t.yaml', '--workers', '1'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Left out: 1 hidden row of items.xlsx'),
  });
  writeFileSync(join(cwd, 'items.xlsx'), await codes('0000'));
  expect((await taskrun(['t.yaml', '--resume'], { cwd })).code).toBe(0);
  expect(desk.orders).toEqual(['007', '008', '0007']);
});
