// `ask` over many pages. The stand-in model knows what each page holds, as a model that read it well would.
import { expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { serve } from '../support/index.js';
import { depending, says, startStandInModel } from '../support/stand-in-model.js';
import { task } from './support.js';

async function crawl(count, page, answer, field) {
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
    `url: ${site.url}/item?\${row.line}\nrows: rows.txt\nextract: { out: ${field} }\naccept: { see: Page }`,
    { 'rows.txt': numbers.join('\n') },
  );
  const run = async (env) => {
    const { code, said, results } = await spec.run(env, '--workers', '2');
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
