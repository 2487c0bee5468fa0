// Something was read, but it is empty, short, doubled or not what was asked for.
import { list, table } from './pages.js';
import { pairs } from './pairs.js';

const pair = pairs({ patience: '2s' });
const ITEMS = 'extract: { items: { from: { css: li }, all: true } }';
const ROWS = 'extract: { rows: { from: { css: table }, as: table } }';
const VALUE = 'extract: { value: .value }';
const value = (html: string) => `<h1>Result</h1><div class="value">${html}</div>`;

function pages(name: string, spec: string[], done: string, looksDone: string, code = 'CHECK_FAILED') {
  pair(name, { spec: spec.join('\n'), done: { page: done }, looksDone: { page: looksDone }, code });
}

pages(
  'an answer of invisible characters',
  [VALUE, 'accept: { field: value }'],
  value('42'),
  value('&nbsp;&#8203;'),
);
pages(
  'an empty answer with no forbidden words',
  [VALUE, 'accept: { field: value, notContains: busy }'],
  value('Yes'),
  value(''),
);
pages(
  'an empty value that no criterion is about',
  [VALUE, 'accept: { see: Result }'],
  value('0'),
  value(' '),
  'BAD_VALUE',
);
pages(
  'a template that was never filled',
  [VALUE, 'accept: { field: value, minLength: 3 }'],
  value('Nancy'),
  value('{{ user.name }}'),
);
pages(
  'a short answer padded with spaces',
  [VALUE, 'accept: { field: value, minLength: 20 }'],
  value('<pre>The moon pulls on the sea.</pre>'),
  value(`<pre>The${' '.repeat(40)}moon</pre>`),
);
pages(
  'an apology of the right length',
  [VALUE, 'accept: { field: value, minLength: 20, notContains: server is busy }'],
  value('The moon pulls on the sea.'),
  value('The SERVER&nbsp;is <b>busy</b>, try later.'),
);
pages(
  'an empty list with nothing twice',
  [ITEMS, 'accept: { field: items, unique: true, maxCount: 9 }'],
  list('Tea'),
  list(),
);
pages(
  'an empty list with no bad row',
  [ROWS, 'accept:', '  that: $count(rows[Status != "Paid"]) = 0'],
  table(['INV-1', 'Paid', '5']),
  table(),
  'BAD_VALUE',
);
pages(
  'blank placeholder rows',
  [ITEMS, 'accept: { field: items, minCount: 3 }'],
  list('Tea', 'Pot', 'Cup'),
  list('Tea', '&nbsp;', '&nbsp;'),
);
pages(
  'one page of results twice',
  [ITEMS, 'accept: { field: items, minCount: 3, unique: true }'],
  list('Green tea', 'Pot', 'Cup'),
  list('Green tea', 'Pot', 'Green&nbsp;tea'),
);
pages(
  'a price that came out as NaN',
  [ROWS, 'accept: { field: rows, required: [Invoice, Total] }'],
  table(['INV-1', 'Paid', '$0']),
  table(['INV-1', 'Paid', '$NaN']),
);
pages(
  'a gap in the last record',
  [ROWS, 'accept: { field: rows, required: [Invoice, Total] }'],
  table(['INV-1', 'Paid', '5'], ['INV-2', '', '6']),
  table(['INV-1', 'Paid', '5'], ['INV-2', 'Paid', '']),
);
pages(
  'the wrong row was paid',
  [ROWS, 'accept: { field: rows, contains: { Invoice: INV-1, Status: Paid } }'],
  table(['INV-10', 'Due', '5'], ['INV-1', 'Paid', '5']),
  table(['INV-10', 'Paid', '5'], ['INV-1', 'Due', '5']),
);
pages(
  'a row whose number starts the same',
  ['accept: { element: { role: row, has: INV-1 }, contains: Paid }'],
  table(['INV-10', 'Due', '5'], ['INV-1', 'Paid', '5']),
  table(['INV-10', 'Paid', '5']),
);
pages(
  'an order placed twice',
  ['accept: { element: { css: li, has: Teapot }, count: 1 }'],
  list('Teapot', 'Teapots'),
  list('Teapot', 'Teapot'),
);
pages(
  'a larger amount on the page',
  ['accept: { see: Refunded $12 }'],
  value('Refunded $12.'),
  value('Refunded $12<span>.99</span>'),
);
pages(
  'a larger amount in a field',
  [VALUE, 'accept: { field: value, contains: "100" }'],
  value('Sent $100.00'),
  value('Sent $1000.00'),
);
pages('a word inside its opposite', ['accept: { see: Paid }'], value('PAID'), value('Unpaid'));
pages(
  'a thousand that looks like one',
  ['extract: { price: { from: .value, as: number } }', 'accept: { field: price, max: 10 }'],
  `<html lang="de">${value('1,29 €')}`,
  `<html lang="de">${value('1.299 €')}`,
);
pages(
  'a debit that looks like a credit',
  ['extract: { balance: { from: .value, as: number } }', 'accept: { field: balance, min: 1 }'],
  value('$40.00'),
  value('−$40.00'),
);
pages(
  'an old report',
  ['extract: { day: { from: .value, as: date } }', 'accept: { field: day, min: "${today-1d}" }'],
  value(new Date(Date.now() + 86_400_000).toISOString().slice(0, 10)),
  value('2020-03-01'),
);
pages(
  'a list shorter than the page says',
  [
    'extract: { items: { from: { css: li }, all: true }, total: { from: .value, as: number } }',
    'accept: { that: $count(items) = total }',
  ],
  list('Tea', 'Pot') + value('2'),
  list('Tea', 'Pot') + value('12'),
);
pages(
  'a loop over nothing',
  [
    'steps:',
    '  - extract: { items: { from: { css: li }, all: true, optional: true } }',
    '  - { forEach: "${data.items}", steps: [{ expect: { see: "${item}" } }] }',
    'accept: { see: Orders }',
  ],
  list('Tea'),
  list(),
  'BAD_VALUE',
);
