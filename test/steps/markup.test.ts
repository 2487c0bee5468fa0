import { endsWith, extracts, scenarios } from '../support/scenarios.js';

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

const badge = (number) =>
  `<span style="display: inline-block; padding: 0 4px; background: #ddd">${number}</span>`;

reads('text', {
  cents: ['$24<sup>95</sup>', '$24⁹⁵'],
  powerByStyle: ['10<span style="position: relative; top: -6px; font-size: 70%">-3</span>', '10⁻³'],
  footnotes: ['139<sup>1</sup><sup>3</sup> in 2019.<sup>12</sup>', '139¹ ³ in 2019.¹²'],
  badges: [`139${badge(1)}${badge(3)}`, '139 1 3'],
  digitBoxes: [[4, 0, 9, 6].map(badge).join(''), '4096'],
  oldPrice: ['<s>55</s><b>40</b>', '55 40'],
  oneNumber: [
    '<b>1</b><mark style="padding: 3px">3</mark><span style="display: inline-block">9</span>',
    '139',
  ],
  isolatedName: ['Invite \u2068Noor\u2069', 'Invite Noor'],
  formula: ['<math><msup><mi>α</mi><mn>2</mn></msup></math>', 'α^2'],
});

reads('number', {
  raisedAfterPoint: ['$24.<sup>95</sup>', 24.95],
  smallCents: ['$24<small>.95</small>', 24.95],
  groupedByStyle: ['1<span style="margin-left: 4px">299</span>', 1299],
});

for (const [html, message] of [
  ['$24<sup>95</sup>', 'raised or lowered digits'],
  ['$3<small>499</small>', 'more than one number'],
]) {
  scenario(
    `${html} is not read as one number`,
    { page: `<p>${html}`, spec: 'extract: { n: { from: { css: p }, as: number } }\naccept: { field: n }' },
    endsWith('BAD_VALUE', message),
  );
}

scenario('`see` reads past ruby and invisible marks, and finds the ruby too', {
  page: '<p>Could not invite \u2068Noor\u2069.<p><ruby>注文<rt>ちゅうもん</rt></ruby>を確認<p>$24<sup>95</sup>',
  spec: 'accept: [{ see: Could not invite Noor. }, { see: 注文を確認 }, { see: ちゅうもん }, { notSee: "2495" }]',
});

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"/>';
scenario(
  'images that wait to be scrolled to give their addresses, and the page is left where it was',
  {
    page: `<title>T</title><style>img { display: block; width: 90px; height: 90px; margin-top: 2000px }</style>
      <main><img src="data:," data-src="/a.svg"><img src="/wait.svg" id="b"><img src="/wait.svg" id="c"><img src="/d.svg" data-original="/large.svg"></main>
      <script>
        const seen = new IntersectionObserver((all) => all.forEach(({ target, isIntersecting }) => {
          if (isIntersecting) setTimeout(() => { target.src = '/' + target.id + '.svg' }, 100) }));
        seen.observe(b); seen.observe(c);
        onscroll = () => { document.title = scrollY ? 'Scrolled' : 'T' };
      </script>`,
    routes: Object.fromEntries(
      ['wait', 'b', 'c', 'd'].map((name) => [
        `/${name}.svg`,
        (_request, response) =>
          void response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(PICTURE),
      ]),
    ),
    spec: 'extract: { images: { from: { css: img }, attr: src, all: true, pattern: "[^/]+$" } }\naccept: { title: T }',
  },
  extracts({ images: ['a.svg', 'b.svg', 'c.svg', 'd.svg'] }),
);

const pageOf = (rows, next) =>
  `<title>T</title><table><thead><tr><th>Part<th>Change<tbody>${rows}</table>${next ? `<a href="${next}">Next</a>` : ''}`;
scenario(
  'a table is read over its pages',
  {
    page: pageOf('<tr><td>007<td>-3.5', '/2'),
    routes: { '/2': pageOf('<tr><td>008<td>2', '/3'), '/3': pageOf('<tr><td>009<td>0') },
    spec: 'extract: { parts: { from: { css: table }, as: table, next: Next } }\naccept: { title: T }',
  },
  extracts({
    parts: [
      { Part: '007', Change: '-3.5' },
      { Part: '008', Change: '2' },
      { Part: '009', Change: '0' },
    ],
  }),
);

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
  struckByStyle: [
    '<span style="text-decoration: line-through">€55</span> €40 <s><span>€60</span></s>',
    '~~€55~~ €40 ~~€60~~',
  ],
  struckBlock: [
    '<ul><li style="text-decoration: line-through"><p>Milk</p><li>Tea</ul>',
    '-   ~~Milk~~\n    \n-   Tea',
  ],
  stressedByStyle: [
    '<span style="font-weight: 700">fu</span><span style="font-weight: 700">lly</span> <span style="font-style: italic">so</span>, 10<span style="vertical-align: super">2</span>',
    '**fully** _so_, 10<sup>2</sup>',
  ],
  brackets: [
    'See [1], <span>[</span>2<span>]</span> and user_id, not [a]<span>(b)</span><p>[1]: /x',
    'See [1], [2] and user_id, not \\[a\\](b)\n\n\\[1\\]: /x',
  ],
  unlinkedBadges: [`139${badge(1)}${badge(3)}`, '139 1 3'],
  labelledCode: [
    '<div><div><span>Python</span><div role="button">Copy</div></div><pre>x = 1</pre></div><div>Example</div><pre>y</pre>',
    '```python\nx = 1\n```\n\nExample\n\n```\ny\n```',
  ],
  numberedCode: [
    '<div class="highlight-js"><pre><div><span style="user-select: none">1</span>a</div><div><br></div><div><span style="user-select: none">3</span>&nbsp; b</div></pre></div>',
    '```js\na\n\n  b\n```',
  ],
  codeBesideNumbers: ['<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>', '```\na\nb\n```'],
  mathMl: ['<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>10</mn></msup></mfrac></math>', '$\\frac{1}{x^{10}}$'],
  ruby: ['<ruby>注文<rt>ちゅうもん</rt></ruby>を確認', '注文を確認'],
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
  copiesLaidOver: [
    `<div role="treegrid" style="position: relative">
      <table role="presentation"><thead style="visibility: hidden"><tr><th>A<th>B<tbody><tr><td>a<td>1</table>
      <div style="position: absolute; top: 0"><table role="presentation"><thead><tr><th>A<th>B</table></div>
      <div style="position: absolute; top: 0"><table role="presentation"><thead><tr><th>A<tbody><tr><td>a</table></div>
    </div>`,
    [{ A: 'a', B: '1' }],
  ],
  frozenRows: [
    `<div role="grid" aria-colcount="2" style="position: relative">
      <table role="presentation"><thead><tr aria-rowindex="1"><th>A<th>B<tbody><tr aria-rowindex="3"><td>b<td>2</table>
      <div style="position: absolute; top: 0"><table role="presentation"><tr aria-rowindex="2"><td>a<td>1</table></div>
    </div>`,
    [
      { A: 'a', B: '1' },
      { A: 'b', B: '2' },
    ],
  ],
  headerApart: ['<table><thead><tr><th>A<th>B</table><table><tr><td>a<td>1</table>', [{ A: 'a', B: '1' }]],
});

reads('html', { noPassword: ['Key <input type="password" value="hunter2">', 'Key <input type="password">'] });
