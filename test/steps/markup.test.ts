import { extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

/** Reads each piece of HTML `as` that, all from one page. */
function reads(as: string, cases: Record<string, [html: string, value: unknown]>) {
  const entries = Object.entries(cases);
  scenario(
    `as: ${as} gives ${Object.keys(cases).join(', ')}`,
    {
      page: `<title>T</title>${entries.map(([name, [html]]) => `<section id="${name}">${html}</section>`).join('')}`,
      spec: `extract:\n${entries.map(([name]) => `  ${name}: { from: "#${name}", as: ${as} }\n`).join('')}accept: { title: T }`,
    },
    extracts(Object.fromEntries(entries.map(([name, [, value]]) => [name, value]))),
  );
}

reads('markdown', {
  spans: [
    `<table><tr><th>Item<th colspan="2">Price<tr><td rowspan="2">Tea<td>a|b<td><ul><li>one<li>two</ul><tr><td><code>x=1</code><td><a href="http://a.test/">see</a></table>`,
    '| Item | Price | Price |\n| --- | --- | --- |\n| Tea | a\\|b | one two |\n| Tea | `x=1` | [see](http://a.test/) |',
  ],
  bareCode: ['<pre>  a *b*\n\n    c</pre>', '```\n  a *b*\n\n    c\n```'],
  dressedCode: [
    '<pre><div>js <button>Copy</button></div><code class="language-js">a<br>```<br><b>b</b></code></pre>',
    '````js\na\n```\nb\n````',
  ],
  lines: ['<div style="white-space: pre-wrap">one\ntwo &lt;script></div>', 'one  \ntwo \\<script>'],
  badges: [
    `Tea<sup>1</sup> <a href="http://a.test/"><span style="opacity: 0">-</span><span style="position: absolute">2</span></a> <a href="javascript:go()">go</a>`,
    'Tea<sup>1</sup> [2](http://a.test/) go',
  ],
  cards: ['<a href="http://a.test/"><h3>Title</h3><p>Snippet</p></a>', '[Title Snippet](http://a.test/)'],
  formulas: [
    '<span class="katex"><math hidden><annotation encoding="application/x-tex">x_1^2</annotation></math>x12</span>',
    '$x_1^2$',
  ],
  nothingHidden: [
    '<span style="visibility: hidden">a<img alt="b" src="/b.png"><a href="/c">c</a></span><details><summary>Shown</summary>d<p>e</p></details>',
    'Shown',
  ],
});

reads('table', {
  spansOverEmptyRows: [
    '<table><tr><th>A<th>B<tr><td rowspan="2">a<td rowspan="2">1<tr></tr><tr><td>b<td hidden>x<td>2</table>',
    [
      { A: 'a', B: '1' },
      { A: 'b', B: '2' },
    ],
  ],
  repeatedHeaders: [
    '<table><tr><th>A<th>B<tr><td>a<td>1<tr><th>A<th>B<tr><td>a<td>1</table>',
    [
      { A: 'a', B: '1' },
      { A: 'a', B: '1' },
    ],
  ],
  signs: [
    '<table><tr><th>Paid<th>Sent<tr><td><input type="checkbox" checked><td><svg aria-label="Yes" width="9" height="9"></svg></table>',
    [{ Paid: 'true', Sent: 'Yes' }],
  ],
  nested: ['<table><tr><th>A<th>B<tr><td>a<td><table><tr><td>x<td>y</table></table>', [{ A: 'a', B: 'x y' }]],
  labelsAtTheSide: ['<table><tr><th>Name<td>Tea<tr><th>Price<td>3</table>', [{ Name: 'Tea', Price: '3' }]],
  headerApart: ['<table><thead><tr><th>A<th>B</table><table><tr><td>a<td>1</table>', [{ A: 'a', B: '1' }]],
});

reads('html', { noPassword: ['Key <input type="password" value="hunter2">', 'Key <input type="password">'] });
