// `ask` over many pages. The stand-in model knows what each page holds, as a model that read it well would.
import { expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { serve } from '../support/index.js';
import { depending, says, startStandInModel } from '../support/stand-in-model.js';
import { task } from './support.js';

async function crawl(count, page, answer, field, workers = 1) {
  const site = await serve({
    '/item': ({ url }) => `<title>Shop</title><i>Page ${url.slice(6)}.</i>${page(Number(url.slice(6)))}`,
  });
  const model = await startStandInModel(
    depending(({ prompt }) =>
      says(JSON.stringify({ value: answer(Number(/Page (\d+)\./.exec(prompt)[1])) })),
    ),
  );
  afterFile(model.close);
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const spec = task(
    `url: ${site.url}/item?\${row.line}\nrows: rows.txt\nlimits: { step: 6s }\nextract: { out: ${field} }\naccept: { see: Page }`,
    { 'rows.txt': numbers.join('\n') },
  );
  const run = async (env) => {
    const { code, said, results } = await spec.run(env, '--workers', String(workers));
    expect(code, said).toBe(0);
    return results.toSorted((a, b) => a.row.line - b.row.line).map(({ data }) => data.out);
  };
  return {
    values: await run(model.env),
    wanted: numbers.map(answer),
    calls: model.requests.length,
    run,
    lock: spec.lock,
  };
}

const record = (properties) => `{ type: object, properties: { ${properties} } }`;
const TEXT = '{ type: string }';

test('pages of one layout cost three calls, and none on the next run', async () => {
  const book = (n) => ({
    title: `Book number ${n}`,
    author: `Ann Writer${'s'.repeat(n)}`,
    price: `£${n}.50`,
    stock: String(n * 7),
    tags: [`red${n}`, `old${n}`],
  });
  const page = (n) => {
    const { title, author, price, stock, tags } = book(n);
    // Until page 3, the price with tax is the same.
    return `<h1>${title}</h1><p class="by">Written by ${author} in 19${n}0</p>
      <table><tr><th>With tax<td>${n < 3 ? price : '£99.00'}<tr><th>Price<td>${price}<tr><th>Stock<td>In stock (${stock} available)</table>
      <ul class="tags">${tags.map((tag) => `<li>${tag}`).join('')}</ul>`;
  };
  const schema = record(
    `title: ${TEXT}, author: ${TEXT}, price: ${TEXT}, stock: ${TEXT}, tags: { type: array, items: ${TEXT} }`,
  );
  const { values, wanted, calls, run, lock } = await crawl(
    8,
    page,
    book,
    `{ ask: the book, schema: ${schema} }`,
    2,
  );
  expect([values, calls]).toEqual([wanted, 3]);
  expect(await run({})).toEqual(wanted);
  expect(lock()).not.toMatch(/Writer|Book number|£/);
});

test('a list of records is read whole, with what some items lack', async () => {
  const items = (n) =>
    Array.from({ length: n + 1 }, (_, at) => ({
      name: `Lamp ${n}x${at}`,
      note: at % 2 ? `Note ${n}x${at}` : null,
    }));
  const page = (n) =>
    items(n)
      .map(({ name, note }) => `<div class="card"><h2>${name}</h2>${note ? `<em>${note}</em>` : ''}</div>`)
      .join('');
  const { values, wanted, calls } = await crawl(
    6,
    page,
    items,
    `{ ask: the lamps, schema: { type: array, items: ${record(`name: ${TEXT}, note: ${TEXT}`)} } }`,
  );
  expect([values, calls]).toEqual([wanted, 3]);
});

test('a page with a sale price, or with a value that the others lack, is asked about', async () => {
  const answer = (n) => ({ price: n === 6 ? '$4' : `$${n}0`, gift: n === 7 ? 'A free bulb' : null });
  const page = (n) =>
    `<div><span class="price">$${n}0</span> ${n === 6 ? '<span class="now">$4</span>' : ''}</div>${n === 7 ? '<p>A free bulb</p>' : ''}`;
  const price = await crawl(8, page, (n) => answer(n).price, '{ ask: the price }');
  expect([price.values, price.calls]).toEqual([price.wanted, 4]);
  const both = await crawl(
    8,
    page,
    answer,
    `{ ask: the offer, schema: ${record(`price: ${TEXT}, gift: ${TEXT}`)} }`,
  );
  expect(both.values).toEqual(both.wanted);
});

test('a choice among items is not taken for a position, though the model does not say that it chose', async () => {
  const stocked = (n) => (n < 6 ? 0 : 1);
  const page = (n) =>
    `<ul>${[0, 1].map((at) => `<li><b>Shop ${n}x${at}</b> <span>${at === stocked(n) ? 'has it' : 'sold out'}</span>`).join('')}</ul>`;
  const { values, wanted } = await crawl(
    7,
    page,
    (n) => `Shop ${n}x${stocked(n)}`,
    '{ ask: the shop that has it }',
  );
  expect(values).toEqual(wanted);
});

const textRecord = (...names) => record(names.map((name) => `${name}: ${TEXT}`).join(', '));

const WORDS = ['Oak', 'Pine', 'Elm', 'Ash', 'Fir', 'Yew', 'Box'];

test('an item whose price has other markup does not get null', async () => {
  const items = (n) =>
    [1, 2].map((at) => ({ name: `Lamp ${'abcd'[n - 1]}${'xy'[at - 1]}`, price: `$${n}${at}` }));
  const page = (n) =>
    items(n)
      .map(
        ({ name, price }, at) =>
          `<div class="card"><h2>${name}</h2><div><span class="${n === 4 && at ? 'sale' : 'price'}">${price}</span></div></div>`,
      )
      .join('');
  const field = `{ ask: the lamps, schema: { type: array, items: ${textRecord('name', 'price')} } }`;
  const { values, wanted } = await crawl(4, page, items, field);
  expect(values).toEqual(wanted);
});

test('a value under another caption, or of another kind, is asked about', async () => {
  const page = (n) => `<p class="state">${n < 4 ? 'Delivered' : 'Cancelled'} on ${n} May 2027</p>
    <div><span class="label">${n < 4 ? 'Paid' : 'Refunded'}</span> <span class="amount">$${n}0</span></div>
    <section><p class="price">${n < 4 ? `$${n}5` : 'Sold out'}</p></section><h1>Order ${n}</h1>`;
  const answer = (n) =>
    n < 4
      ? { order: `Order ${n}`, delivered: `${n} May 2027`, paid: `$${n}0`, price: `$${n}5` }
      : { order: 'Order 4', delivered: null, paid: null, price: null };
  const schema = textRecord('order', 'paid', 'price').replace(
    'order:',
    'delivered: { type: string, format: date }, order:',
  );
  const { values } = await crawl(4, page, answer, `{ ask: the order, schema: ${schema} }`);
  expect(values[3]).toEqual(answer(4));
});

test('a blog with no classes costs three calls', async () => {
  const answer = (n) => `${WORDS[n - 1]} Writer`;
  const page = (n) =>
    `<article><h1>On ${WORDS[n - 1]} trees</h1><p>${answer(n)}</p><p>Some text.</p><p>More text.</p></article>`;
  const { calls, lock } = await crawl(6, page, answer, '{ ask: the author }');
  expect(calls, lock()).toBeLessThanOrEqual(3);
});

test('documents of different lengths cost three calls', async () => {
  const answer = (n) => `Makes a thing of ${WORDS[n - 1]}.`;
  const page = (n) =>
    `<main><h1>make${WORDS[n - 1]}</h1><p>${answer(n)}</p>${'<p>More text.</p>'.repeat(n)}</main>`;
  const { calls, lock } = await crawl(6, page, answer, '{ ask: the summary }');
  expect(calls, lock()).toBeLessThanOrEqual(3);
});

test('a title with a number in it costs no call', async () => {
  const answer = (n) => ({ title: n === 5 ? 'Catch 22' : `The ${WORDS[n - 1]}`, price: `£${n}1.77` });
  const page = (
    n,
  ) => `<ul class="breadcrumb"><li><a href="/">Home</a><li class="active">${answer(n).title}</ul>
    <article class="product_page"><div class="product_main"><h1>${answer(n).title}</h1><p class="price_color">${answer(n).price}</p>
    <p class="instock">In stock (${n} available)</p></div></article>`;
  const { calls } = await crawl(
    5,
    page,
    answer,
    `{ ask: the book, schema: ${textRecord('title', 'price')} }`,
  );
  expect(calls).toBeLessThanOrEqual(3);
});

test('an optional value under a new label is not taken to be absent', async () => {
  const answer = (n) => (n === 4 ? null : `97800000${n}`);
  const page = (n) =>
    `<h1>A book</h1><p>Format: Paper</p>${n === 4 ? '' : `<p>${n === 5 ? 'ISBN-13' : 'ISBN'}: ${answer(n)}</p>`}`;
  const { values, wanted } = await crawl(5, page, answer, '{ ask: the ISBN, optional: true }');
  expect(values).toEqual(wanted);
});

test('quotes with their tags cost three calls', async () => {
  const items = (n) =>
    [0, 1, 2].map((at) => ({
      text: `“Life is ${WORDS[n - 1]}, says ${WORDS[at]}.”`,
      author: `${WORDS[at]} Writer`,
      tags: ['life', 'love', 'books'].slice(0, (n + at) % 4),
    }));
  const page = (n) =>
    `<div class="col-md-8">${items(n)
      .map(
        ({ text, author, tags }) => `<div class="quote"><span class="text">${text}</span>
        <span>by <small class="author">${author}</small> <a href="/a">(about)</a></span>
        <div class="tags">Tags: ${tags.map((tag) => `<a class="tag" href="/t">${tag}</a> `).join('')}</div></div>`,
      )
      .join(
        '',
      )}<nav><a href="/n">Next</a></nav></div><div><span class="tag-item"><a class="tag" href="/t">love</a></span></div>`;
  const item = textRecord('text', 'author').replace(
    'text:',
    'tags: { type: array, items: { type: string } }, text:',
  );
  const { values, wanted, calls } = await crawl(
    5,
    page,
    items,
    `{ ask: the quotes, schema: { type: array, items: ${item} } }`,
  );
  expect([values, calls]).toEqual([wanted, 3]);
});

test('a number in free text is not taken for the value', async () => {
  const notes = ['We ask 10 for it', 'Yours for 20', 'It costs 30 now', 'Call extension 40 for a price'];
  const page = (n) => `<h1>A lamp</h1><p class="note">${notes[n - 1]}</p>`;
  const { values } = await crawl(
    4,
    page,
    (n) => (n < 4 ? `${n}0` : null),
    '{ ask: the price, as: number, optional: true }',
  );
  expect(values).toEqual([10, 20, 30, null]);
});
