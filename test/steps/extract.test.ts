import { endsWith, extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

const reading = (page, field, accept = '{ title: T }') => ({
  page: `${page}<title>T</title><footer>End</footer>`,
  spec: `
    limits: { step: 3s }
    extract:
      value: ${field}
    accept: ${accept}`,
});
const reads = (name, page, field, value) => scenario(name, reading(page, field), extracts({ value }));
const refuses = (name, page, field, code, message) =>
  scenario(name, reading(page, field), endsWith(code, message));

reads(
  'text is what a person sees, a line per block',
  `<div id="x"><h2 style="text-transform: uppercase">Tea</h2>green <b>and</b><br>black<script>1</script>
    <i hidden>a</i><i style="opacity:0">b</i><i style="font-size:0">c</i><i style="position:absolute;left:-9999px">d</i>
    <i style="color:#fff">e</i><div style="height:0;overflow:hidden">f</div><pre>  x  y</pre></div>`,
  '"#x"',
  'Tea\ngreen and\nblack\n  x  y',
);
reads(
  'a number follows the language of the page',
  '<p lang="de" id="x">1.299 €</p>',
  '{ from: "#x", as: number }',
  1299,
);
refuses(
  'a number that reads two ways is refused',
  '<p id="x">1.299 €</p>',
  '{ from: "#x", as: number }',
  'BAD_VALUE',
  'could be 1.299 or 1299',
);
reads(
  'a date comes out as ISO',
  '<p id="x">Due 03/04/2026</p>',
  '{ from: "#x", as: date, format: DD/MM/YYYY }',
  '2026-04-03',
);
reads(
  'pattern keeps the first group',
  '<p id="x">Order A-17 of 20</p>',
  String.raw`{ from: "#x", pattern: 'Order (\S+)' }`,
  'A-17',
);
refuses(
  'a pattern that does not fit fails',
  '<p id="x">None</p>',
  String.raw`{ from: "#x", pattern: '(\d+)' }`,
  'BAD_VALUE',
  'does not fit',
);
reads(
  'an attribute of an element that is never drawn',
  '<meta name="v" content="7">',
  '{ from: "[name=v]", attr: content }',
  '7',
);
reads('the title', '', '{ page: title }', 'T');
reads('an optional field that is not there is null', '', '{ from: "#x", optional: true }', null);
refuses('a missing field fails', '', '"#x"', 'TARGET_NOT_FOUND');
refuses('several matches need all or nth', '<p>a</p><p>b</p>', '{ css: p }', 'TARGET_AMBIGUOUS');
refuses(
  'an empty list that no criterion looks at fails',
  '',
  '{ from: .row, all: true }',
  'TARGET_NOT_FOUND',
);
scenario(
  'an empty list passes where a criterion asks for one',
  reading('', '{ from: .row, all: true }', '{ field: value, count: 0 }'),
  extracts({ value: [] }),
);

reads(
  'markdown keeps structure and absolute links, and drops what is hidden',
  '<base href="http://example.test/a/"><div id="x"><h2>Tea</h2><p>See <a href="b">this</a><span hidden>secret</span></p><ul><li>one</li></ul></div>',
  '{ from: "#x", as: markdown }',
  '## Tea\n\nSee [this](http://example.test/a/b)\n\n-   one',
);

reads(
  'records, with null for what an item lacks',
  `<base href="http://example.test/"><a class="card" href="1"><b>One</b><span>$1,200.50</span><i>x</i><i>y</i></a>
    <a class="card" href="2"><b>Two</b></a><a class="card" hidden><b>Ghost</b></a>`,
  '{ each: .card, fields: { name: { css: b }, price: { from: { css: span }, as: number }, url: { attr: href }, tags: { from: { css: i }, all: true } } }',
  [
    { name: 'One', price: 1200.5, url: 'http://example.test/1', tags: ['x', 'y'] },
    { name: 'Two', price: null, url: 'http://example.test/2', tags: [] },
  ],
);
reads(
  'max counts records',
  '<p>a</p><p>b</p><p>c</p>',
  '{ each: { css: p }, max: 2, fields: { text: { as: text } } }',
  [{ text: 'a' }, { text: 'b' }],
);
refuses(
  'two different values for one field of an item are refused',
  '<li><b>old</b><b>new</b></li>',
  '{ each: { css: li }, fields: { price: { css: b } } }',
  'TARGET_AMBIGUOUS',
  'value[0].price',
);

reads(
  'a table gives records keyed by header, with spans filled in',
  `<table><thead><tr><th rowspan="2"><input type="checkbox"></th><th rowspan="2">Item</th><th colspan="2">Price</th></tr><tr><th>Net</th><th>Gross</th></tr></thead>
    <tbody><tr><td></td><th rowspan="2">Tea</th><td>1</td><td>2</td></tr><tr><td></td><td colspan="2">3</td></tr><tr hidden><td></td><td>Ghost</td></tr></tbody>
    <tfoot><tr><td colspan="4">Total 5</td></tr></tfoot></table>`,
  '{ from: { css: table }, as: table }',
  [
    { Item: 'Tea', 'Price Net': '1', 'Price Gross': '2' },
    { Item: 'Tea', 'Price Net': '3', 'Price Gross': '3' },
  ],
);
scenario(
  'a "No results" row is not a record',
  reading(
    '<table><tr><th>A</th><th>B</th></tr><tr><td colspan="2">No results</td></tr></table>',
    '{ from: { css: table }, as: table }',
    '{ field: value, minCount: 1 }',
  ),
  endsWith('CHECK_FAILED', 'found 0 items'),
);
