import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { readRows } from '../../src/spec/rows/read.js';
import { load, onlyProblemOf, specOf, VALID } from './load.js';

const USES = 'url: /${row.code}\naccept: { see: "${row.full_name}" }\n';
const CLEAN = [
  { code: '007', full_name: 'Ann, 李' },
  { code: '1.10', full_name: 'no' },
];
const CSV = 'code,full_name\n007,"Ann, 李"\n1.10,no\n';

const withFile = (name: string, content, rows = name, uses = USES) => ({
  'a.yaml': `rows: ${rows}\n${uses}`,
  [name]: content,
});

async function rowsOf(files, options = {}) {
  const rows = [];
  for await (const row of readRows((await specOf(files, options)).rows)) rows.push(row);
  return rows;
}

describe('the same rows, saved another way', () => {
  test.each([
    ['r.csv', CSV],
    ['marked.csv', `\ufeff${CSV.replaceAll('\n', '\r\n')}`],
    ['mac.csv', CSV.replaceAll('\n', '\r')],
    ['semicolons.csv', 'sep=;\nCode;Full Name\n007;Ann, 李\n1.10;no'],
    ['titled.csv', 'Staff, by code\nCode\n,,\n CODE , fullName ,\n\n007, "Ann, 李",\n,,\n1.10,no,\n'],
    ['joined.csv', 'code,full_name\n007,"Ann, 李"\ncode,full_name\n1.10,no\n'],
    ['r.tsv', 'code\tfull name\n007\tAnn, 李\n1.10\tno\n'],
    ['excel.txt', iconv.encode('code\tfull name\r\n007\tAnn, 李\r\n1.10\tno\r\n', 'utf16')],
    ['r.json', '{"staff": [{"Code": "007", "full_name": "Ann, 李"}, {"Code": 1.10, "full_name": "no"}]}'],
    ['r.jsonl', '{"code": "007", "full_name": "Ann, 李"}\n\n{"code": 1.10, "full_name": "no"}'],
    ['r.yaml', '- code: 007\n  full_name: Ann, 李\n- { code: 1.10, full_name: no }'],
  ])('%s', async (name, content) => expect(await rowsOf(withFile(name, content))).toEqual(CLEAN));

  test('in the spec', async () => {
    const rows = 'rows:\n- { code: 007, Full Name: "Ann, 李" }\n- { code: 1.10, Full Name: no }\n';
    expect(await rowsOf(rows + USES)).toEqual(CLEAN);
  });

  test('in a named encoding', async () => {
    const files = withFile('r.csv', iconv.encode(CSV, 'gbk'), '{ file: r.csv, encoding: gbk }');
    expect(await rowsOf(files)).toEqual(CLEAN);
    expect(await rowsOf({ ...files, 'a.yaml': USES }, { rows: 'r.csv', encoding: 'gbk' })).toEqual(CLEAN);
  });
});

test('a text file has a row for each line, and a lone column keeps its commas', async () => {
  const lines = withFile(
    'q.txt',
    'Why, "then"?\r\n\r\n  How?\n',
    'q.txt',
    'url: /${row.line}\naccept: { see: x }',
  );
  expect(await rowsOf(lines)).toEqual([{ line: 'Why, "then"?' }, { line: 'How?' }]);
  const column = withFile(
    'q.csv',
    'Q\nWhy, then?\n"How, now?"\n',
    'q.csv',
    'url: /${row.q}\naccept: { see: x }',
  );
  expect(await rowsOf(column)).toEqual([{ q: 'Why, then?' }, { q: 'How, now?' }]);
});

test.each([
  [
    'a missing column',
    'r.csv',
    'cod,full_name\n1,2',
    'a.yaml:2:7 r.csv has no column `code`. Did you mean `cod`?',
  ],
  [
    'a record without it',
    'r.jsonl',
    '{"code":1,"full_name":2}\n{"code":1}',
    'r.jsonl:2 has no column `full_name`',
  ],
  ['an unnamed encoding', 'r.csv', iconv.encode(CSV, 'gbk'), 'encoding: gbk'],
  ['an unquoted comma', 'r.csv', 'code,full_name\n1,2\n3,Lee, Ann', 'r.csv:3 has more values'],
  [
    'a line cut short',
    'r.csv',
    'code,full_name\n1,2\nExported today',
    'r.csv:3 ends before the column `full_name`',
  ],
  ['a line of units', 'r.csv', 'code,full_name,pay\n,,$\n1,Ann,5', 'r.csv:2 has a line of units'],
  ['units in words', 'r.csv', 'code,full_name,pay\n,,per hour\nA,Ann,5', 'r.csv:2 has a line of units'],
  ['units under every name', 'r.csv', 'code,full_name\nkg,EUR\n1,2.50', 'r.csv:2 has a line of units'],
  ['dashes for units', 'r.csv', 'code,full_name\n-,\n1,Ann', 'r.csv:2 has a line of units'],
  ['a code fence', 'r.csv', `\`\`\`csv\n${CSV}\`\`\``, 'starts with a Markdown code fence'],
  ['a tab in YAML', 'r.yaml', '- code: 1\n\tfull_name: Ann', 'indented with a tab'],
  ['a list in JSONL', 'r.jsonl', '[\n{"code":1}\n]', 'name the file .json.'],
  ['a line of totals', 'r.csv', 'code,full_name,pay\n1,Ann,5\nTotal,,5', 'r.csv:3 has a line of totals'],
  ['an open quote', 'r.csv', 'code,full_name\n1,"Ann\n2,Bob', 'stray quote'],
  ['a column twice', 'r.csv', 'code,full_name,Code\n1,2,3', 'two columns called `Code`'],
  ['only a header', 'r.csv', 'code,full_name\n,\n', 'has no rows'],
  ['nothing', 'r.csv', '', 'has no rows'],
  ['broken JSON', 'r.json', '[\n{"code": 1,}]', 'r.json:2 is not valid JSON'],
  ['no workbook', 'r.xlsx', CSV, 'cannot be read as a workbook'],
])('%s is named before the run', async (_, name, content, message) => {
  expect(await onlyProblemOf(withFile(name, content))).toContain(message);
});

test.each(['EUR,USD\nGBP,JPY', 'abc,def\n1,2', 'n/a,Ann\n7,Bob', ',Ann\n7,Bob', 'ABC,\n123,Bob'])(
  'the first line of %j is a row, though it is like units',
  async (lines) => expect(await rowsOf(withFile('r.csv', `code,full_name\n${lines}`))).toHaveLength(2),
);

test('a column that only `that` or `secrets` names must be there too', async () => {
  const spec = (more: string) => withFile('r.csv', CSV, 'r.csv', `url: /\n${more}`);
  expect(await onlyProblemOf(spec('accept: { that: $row.total = 1 }'))).toContain('no column `total`');
  expect(await onlyProblemOf(spec('secrets: [row.pin]\naccept: { see: x }'))).toContain('no column `pin`');
});

test('a folder skips row files, and --rows goes only to the specs that use rows', async () => {
  const files = { ...withFile('r.yaml', '- { code: 1, full_name: 2 }'), 'b.yaml': VALID, 'r.csv': CSV };
  const { specs } = await load(files, { files: ['.'], rows: 'r.csv' });
  expect(specs).toMatchObject([{ path: 'a.yaml', rows: { source: { path: 'r.csv' } } }, { path: 'b.yaml' }]);
  expect(specs[1].rows).toBeUndefined();
});

test('rows from another spec need a field that it extracts, and no circle', async () => {
  const from = (spec: string, field: string) =>
    `rows: { from: ${spec}, field: ${field} }\nextract: { links: .a }\n${VALID}`;
  expect(
    await onlyProblemOf({ 'a.yaml': from('b.yaml', 'link'), 'b.yaml': `extract: { links: .a }\n${VALID}` }),
  ).toContain('Did you mean `links`?');
  expect(
    await onlyProblemOf({ 'a.yaml': from('b.yaml', 'links'), 'b.yaml': from('a.yaml', 'links') }),
  ).toContain('circle');
});

test('a rate is read as the time between starts', async () => {
  expect((await specOf(`rate: 30/m\n${VALID}`)).pacing.interval).toBe(2000);
  expect((await specOf(`rate: 1/10s\n${VALID}`)).pacing.interval).toBe(10_000);
  expect(await onlyProblemOf(`rate: 30\n${VALID}`)).toContain('such as 30/m');
  expect(await onlyProblemOf(`rate: 0/m\n${VALID}`)).toContain('at least one start');
});
