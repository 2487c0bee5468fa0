import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { readCitations } from '../../src/checks/citations/data.js';
import { guardFor, loadSource } from '../../src/checks/citations/load.js';
import { markersIn } from '../../src/checks/citations/markers.js';
import { textOf } from '../../src/checks/citations/online.js';
import { Deadline } from '../../src/core/deadline.js';
import { afterFile } from '../support/cleanup.js';
import { project, serve, taskrun } from '../support/index.js';
import { pdf } from '../support/pdf.js';
import { depending, no, startStandInModel, yes } from '../support/stand-in-model.js';

describe('markers', () => {
  test.each([
    ['Tea [3].', [3]],
    [String.raw`Tea \[3\]\[4\].`, [3, 4]],
    ['Tea[citation:3] 茶【4】【5†source】［6］', [3, 4, 5, 6]],
    ['Tea [1, 3-5][^7].\n\n[^9]: a note', [1, 3, 4, 5, 7]],
    ['Tea³ and milk.¹² Sugar<sup>4,5</sup> in 2020⁶', [3, 12, 4, 5, 6]],
    [String.raw`Tea<sup>[\[2\]](https://a.test/#fn2)</sup>![3](https://b.test/)`, [2, 3]],
    ['<a href="https://a.test/"><span>-</span>4</a>', [4]],
    [
      '20 m², x³, 10<sup>6</sup>, items[0], [0, 1], [2024], `a[1]`, ![pic](https://a.test/p.png)\n```\nb[2]\n```',
      [],
    ],
  ])('in %j', (text, numbers) => expect(markersIn(text).map(({ number }) => number)).toEqual(numbers));

  test('each has the sentence that it stands behind', () => {
    const text =
      'Tea is hot.[1] [2] Milk is **cold** [3]. 茶很热。【4】水很冷[5]。\n- See [the guide](https://a.test/) now.';
    expect(markersIn(text).map(({ sentence }) => sentence)).toEqual([
      'Tea is hot.',
      'Tea is hot.',
      'Milk is cold.',
      '茶很热。',
      '水很冷。',
      'See the guide now.',
    ]);
  });

  const [a, b] = ['[Tea](https://a.test/)', '[Milk](https://b.test/)'];
  const LISTS = [
    `Sources:\n\n1.  ${a}\n2.  ${b}`,
    `### References\n\n-   Smith, 2020. ${a}.\n-   Jones, 2021. ${b}.\n\nHope this helps!`,
    `**参考资料：**\n茶叶网 ${a}\n牛奶网 ${b}`,
    `## Quellen\n\n| Nr | Titel |\n| --- | --- |\n| [1] | ${a} |`,
    `Sources: ${a}, ${b}.`,
    `Here are the sources that I used:\n\n1.  Smith, 2020: ${a}.\n2.  Jones, 2021: ${b}.`,
    `1.  ${a} - On tea.`,
    `-   ${a} - a.test\n-   **${b}**`,
    `${a}\n\n${b}`,
    '\\[1\\] Smith, Tea. 2020.\n\\[2\\] https://b.test/',
    '<sup>1</sup> Smith, Tea.',
  ];
  test.each(LISTS)('the list %j cites nothing', (list) => {
    expect(markersIn(`Tea is hot.\n\n${list}`)).toEqual([]);
    expect(markersIn(`Tea is hot [7].\n\n${list}`).map(({ number }) => number)).toEqual([7]);
  });

  test('nor does a list on the line of the prose', () =>
    expect(markersIn(`Tea is hot. Sources: ${a}, ${b}`)).toEqual([]));

  test.each([
    'Key points:\n\n-   Tea is hot [1]\n-   Milk is cold [2]',
    `${a} says that it is hot.\n\n-   ${b} says that it is cold.`,
    'Tea is hot.\n\n[1][2]',
    'Tea has two sources:\n\n-   Leaves [1]\n-   Buds [2]',
    `News:\n\n-   ${a}: the harvest is late this year.\n-   ${b}: prices have fallen again.`,
    `Sources\n\n1.  ${a}\n\nTea is hot [1].\n\n-   Milk is cold [2]`,
    'Tea has two sources: leaves [1] and buds [2].',
  ])('both markers of %j are in prose', (text) => expect(markersIn(text)).toHaveLength(2));

  test.each(['[', '[a](https://', '<a href="x">', '[1,', '`', '¹', '$$ '])(
    'a long run of %s is read quickly',
    (piece) => {
      const began = performance.now();
      markersIn(piece.repeat(5000));
      expect(performance.now() - began).toBeLessThan(3000);
    },
  );
});

describe('the data', () => {
  const [a, b] = ['https://www.a.test/x', 'https://news.b.test/y_(z)'];
  const read = (text, sources, more = {}) =>
    readCitations({ text, sources }, { text: 'text', sources: 'sources', min: 2, ...more });

  test.each([
    ['by place', 'Tea [2].', [a, b], {}],
    [
      'by link, however it is written',
      String.raw`Tea [7](http://a.test/x/?utm_source=c#1) [1](https://news.b.test/y_\(z\))`,
      [{ url: a }, { link: b }],
      {},
    ],
    [
      'by their own numbers',
      'Tea [5].',
      [
        { number: '4.', url: a },
        { number: 5, url: b },
      ],
      {},
    ],
    ['by a link to a footnote', 'Tea [2](https://chat.test/#fn-2).', [a, b], {}],
    ['on the domains', 'Tea [1].', [a, b], { domains: ['a.test', 'b.test'] }],
  ])('holds for sources %s', (_, text, sources, more) =>
    expect(read(text, sources, more)).toHaveProperty('urls', [a, b]),
  );

  test.each([
    ['no marker', 'Tea.', [a, b], {}],
    ['"[3]"', 'Tea [1][3].', [a, b], {}],
    ['"[2]"', 'Tea [2].', [{ url: a }, { url: null }, { url: b }], {}],
    ['c.test', 'Tea [1](https://c.test/).', [a, b], {}],
    ['1 among 3', 'Tea [1].', [a, `${a}#top`, 'javascript:void(0)'], {}],
    ['news.b.test', 'Tea [1].', [a, b], { domains: ['a.test', 'ews.b.test'] }],
    ['only a.test', 'Tea [1].', [a, 'https://a.test/z'], { domains: 2 }],
    ['nothing', null, [a, b], {}],
    ['the text', 'Tea [1].', a, {}],
  ])('falls short, finding %s', (actual, text, sources, more) =>
    expect(read(text, sources, more)).toHaveProperty('actual', expect.stringContaining(actual)),
  );
});

describe('the guard', () => {
  // These are only classified. Nothing is sent to them.
  const [LOOPBACK, PRIVATE] = [
    ['127.0.0.1', '::1', '::ffff:7f00:1'],
    ['10.1.2.3', '192.168.0.9', '100.64.0.1', 'fd12::1'],
  ];
  const OTHERS = ['0.0.0.0', '::', '169.254.1.1', 'fe80::1', '64:ff9b::a00:1', '2002:a00:1::', '224.0.0.1'];
  const passing = (own) => [...LOOPBACK, ...PRIVATE, ...OTHERS, '8.8.4.4'].filter(guardFor(own));

  test("lets through public addresses, and the kind that the spec's own hosts are", () => {
    expect(passing([])).toEqual(['8.8.4.4']);
    expect(passing(['127.0.0.1'])).toEqual([...LOOPBACK, '8.8.4.4']);
    expect(passing(['172.16.0.1'])).toEqual([...PRIVATE, '8.8.4.4']);
  });

  const load = (url, mayReach) =>
    loadSource(url, {
      mayReach,
      deadline: new Deadline(20_000, new AbortController().signal),
      needsBody: true,
    });

  test.each(['127.0.0.1', 'localhost', '2130706433'])(
    'refuses %s, at once and after a redirect',
    async (host) => {
      const inner = await serve({ '*': 'private' });
      const target = inner.url.replace('127.0.0.1', host);
      const outer = await serve({
        '*': (_request, response) => void response.writeHead(302, { location: target }).end(),
      });
      const refused = { failure: expect.stringContaining('private address') };
      let looks = 0;
      expect(await load(target, guardFor([]))).toEqual(refused);
      expect(await load(outer.url, () => looks++ === 0)).toEqual(refused);
      expect([outer.requests.length, inner.requests.length]).toEqual([1, 0]);
      expect(await load(outer.url, guardFor(['127.0.0.1']))).toHaveProperty('body', Buffer.from('private'));
    },
  );
});

test('a source is read as a PDF or in its own encoding, and a picture is not read', async () => {
  const gbk = Buffer.from('<meta charset="gbk"><p>\xb2\xe8', 'latin1');
  expect(await textOf({ type: 'text/html', body: gbk })).toBe('茶');
  expect(await textOf({ type: 'application/pdf', body: pdf('Tea is steamed') })).toBe('Tea is steamed');
  expect(await textOf({ type: 'image/png', body: gbk })).toBeUndefined();
});

test('sources are loaded and judged, and the verdicts are locked', async () => {
  const answer = (text, path) =>
    `<p id="a">${text}<sup>1</sup></p><a class="source" href="${path}">Source</a>`;
  const site = await serve({
    '/true': answer('Green tea is steamed after picking.', '/tea'),
    '/false': answer('Green tea is smoked over pine.', '/tea'),
    '/dead': answer('Green tea is steamed after picking.', '/gone'),
    '/tea': '<script>"smoked"</script><p>Green tea leaves are <b>steamed</b> soon after picking.</p>',
  });
  const quote = 'Green tea leaves are steamed soon after picking';
  const model = await startStandInModel(
    depending(({ prompt }) => (prompt.includes('smoked') ? no(quote) : yes(quote))),
  );
  afterFile(model.close);
  const spec = (url) => `
url: ${url}
extract:
  answer: { from: "#a", as: markdown }
  sources: { from: .source, attr: href, all: true }
accept:
  citations: { text: answer, sources: sources, reachable: true, supported: true }`;
  const page = project({ 'page.html': answer('Green tea is steamed after picking.', `${site.url}/private`) });
  const cwd = project({
    ...Object.fromEntries(
      ['true', 'false', 'dead'].map((name) => [`${name}.yaml`, spec(`${site.url}/${name}`)]),
    ),
    'outside.yaml': spec(pathToFileURL(`${page}/page.html`)),
  });

  const { results } = await taskrun(['.', '--screenshots', 'off'], { cwd, env: model.env });
  expect(Object.fromEntries(results.map(({ name, error }) => [name, error?.message]))).toEqual({
    true: undefined,
    false: expect.stringMatching(/a no, quoting.*smoked over pine/),
    dead: expect.stringContaining('HTTP 404'),
    outside: expect.stringContaining('private address'),
  });
  expect(site.requests.map(({ path }) => path)).not.toContain('/private');
  expect(model.requests).toHaveLength(2);

  const replay = await taskrun(['true.yaml', '--frozen'], { cwd });
  expect(replay.code, replay.stdout).toBe(0);
}, 120_000);
