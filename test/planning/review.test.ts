// Faults found in the review of issue 17. Each test states what should hold.
import { expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { serve } from '../support/index.js';
import { depending, says, startStandInModel } from '../support/stand-in-model.js';
import { planner, plans, task } from './support.js';

const posts = (site) => site.requests.filter(({ method }) => method === 'POST').map(({ url }) => url);
const button = (name, id) => `<form method="post" action="/done?${id}"><button>${name}</button></form>`;
const table = (rows) =>
  `<table>${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`).join('')}</table>`;

/** Plans on the first page, and replays on the second with no model. */
async function replayOn([first, second], spec, answers, flags = [], env = {}) {
  let page = first;
  const site = await serve({ '/': () => page, '/done': 'All done' });
  const goal = task(`url: ${site.url}\nlimits: { step: 6s }\naccept: { see: All done }\n${spec}`);
  const planned = await goal.run({ ...(await planner(answers)).env, ...env });
  expect(planned.code, `planning: ${planned.said}`).toBe(0);
  const before = posts(site).length;
  page = second;
  const { code, said } = await goal.run(env, ...flags);
  const lock = goal.lock();
  const about = `exit ${code}\n${said}\n${JSON.stringify(JSON.parse(lock).plans)}`;
  return { code, lock, about, writes: posts(site).slice(before) };
}

test('a row is not locked by one of the words that the sentence says of it', async () => {
  const page = (ann, bob) =>
    table([
      ['Ann Lee', ann, button('Approve', 'ann')],
      ['Bob Ray', bob, button('Approve', 'bob')],
    ]);
  const { writes, about } = await replayOn(
    [page('Pending', 'Draft'), page('Approved', 'Pending')],
    'goal: Approve the pending request from Ann',
    [plans([['click', /Approve.*Ann/]])],
  );
  expect(writes, about).not.toContain('/done?bob');
});

test("a row's value is not found in another column", async () => {
  const row = (name, manager) => [name, manager, button('Delete', name.slice(0, 3))];
  const page = table([row('Cyd Moss', 'Dee Fox'), row('Bob Ray', 'Ann Lee')]);
  const { writes, about } = await replayOn(
    [page, page],
    'vars: { who: Cyd Moss }\ngoal: "Delete the user ${vars.who}"',
    [plans([['click', /Delete.*Cyd/]])],
    ['--var', 'who=Ann Lee'],
  );
  expect(writes, about).toEqual([]);
});

test('the only row that has the button is still locked by its row', async () => {
  const page = (open) =>
    table(['Ann Lee', 'Bob Ray'].map((who, at) => [who, at === open ? button('Refund', at) : 'Closed']));
  const { writes, about } = await replayOn([page(0), page(1)], 'goal: Refund Ann Lee', [
    plans([['click', 'Refund']]),
  ]);
  expect(writes, about).toEqual([]);
});

test('a number that the sentence gives is not taken for a live count', async () => {
  const page = (id) => `<h1>Open orders</h1>${button(`Cancel order #${id}`, id)}`;
  const { writes, about } = await replayOn([page(1042), page(1077)], 'goal: Cancel order 1042', [
    plans([['click', /Cancel order/]]),
  ]);
  expect(writes, about).toEqual([]);
});

test('a click that the page turned down is not replayed as a second write', async () => {
  const page = (first) => `<select id="size" aria-label="Size">${first}<option>Medium<option>Large</select>
    <button onclick="size.value ? fetch('/done', { method: 'POST' }).then(() => out.append('All done. ')) : out.append('Choose a size. ')">Add</button><p id="out">`;
  const { writes, about } = await replayOn(
    [page('<option value="">Choose'), page('')],
    'goal: Add one shirt in Large',
    [
      plans([['click', 'Add']], false),
      plans([
        ['select', 'Size', 'Large'],
        ['click', 'Add'],
      ]),
    ],
  );
  expect(writes.length, about).toBeLessThan(2);
});

test('a secret in a name with a count is not locked as a pattern', async () => {
  const page = '<a href="/done">annlee84@corp.example (3)</a> <a href="/other">Help</a>';
  const { lock } = await replayOn(
    [page, page],
    'secrets: [MAIL_USER]\ngoal: Open my mailbox',
    [plans([['click', /\(3\)/]])],
    [],
    { MAIL_USER: 'annlee84@corp.example' },
  );
  expect(lock.replaceAll('\\', '')).not.toMatch(/annlee|corp.example/);
});

test("what the model expects to see does not put one row's data in the plan", async () => {
  const site = await serve({
    '/': ({ url }) => button('Suspend', url.slice(2)),
    '/done': ({ url }) => `All done. ${url.slice(6)} is suspended`,
  });
  const goal = task(
    `vars: { who: annlee }\nurl: ${site.url}/?\${vars.who}\nlimits: { step: 4s }\ngoal: Suspend this user\naccept: { see: All done }`,
  );
  const model = await planner([plans([['click', 'Suspend', '', { expect: 'annlee is suspended' }]])]);
  expect((await goal.run(model.env)).code).toBe(0);
  expect(goal.lock()).not.toContain('annlee');
  const { code, said } = await goal.run({}, '--var', 'who=bobray');
  expect(code, said).toBe(0);
});

test('scrolling is no change', async () => {
  const site = await serve({
    '/': `<h1>Newsletter</h1>${button('Subscribe', 1)}<p style="margin-top: 200em">End`,
  });
  const goal = task(`url: ${site.url}\ngoal: Subscribe to the newsletter\naccept: { see: Newsletter }`);
  const model = await planner([plans([['scroll', '', '']], true, { asks: 'change' })]);
  const { code, said } = await goal.run(model.env);
  expect(code, said).toBe(1);
});

test("the model's no is not discarded by a step that mends nothing", async () => {
  const site = await serve({ '/': button('Pay', 1), '/done': '<h1>Your order</h1>The card was declined.' });
  const goal = task(`url: ${site.url}\ngoal: Pay for the order\naccept: { see: Your order }`);
  const model = await planner([
    plans([['click', 'Pay']], false),
    plans([['wait', '', 'Your order']], true, { worked: false, note: 'The card was declined.' }),
  ]);
  const { code, said } = await goal.run(model.env);
  expect(code, said).toBe(1);
});

async function crawl(count, page, answer, field) {
  const site = await serve({
    '/item': ({ url }) => `<title>Shop</title><i>Page ${url.slice(6)}.</i>${page(Number(url.slice(6)))}`,
  });
  const model = await startStandInModel(
    depending(({ prompt }) =>
      says(JSON.stringify({ value: answer(Number(/Page (\d+)\./.exec(prompt)[1])), picked: false })),
    ),
  );
  afterFile(model.close);
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const spec = task(
    `url: ${site.url}/item?\${row.line}\nrows: rows.txt\nextract: { out: ${field} }\naccept: { see: Page }`,
    { 'rows.txt': numbers.join('\n') },
  );
  const { code, said, results } = await spec.run(model.env, '--workers', '1');
  expect(code, said).toBe(0);
  const values = results.toSorted((a, b) => a.row.line - b.row.line).map(({ data }) => data.out);
  return { values, wanted: numbers.map(answer), calls: model.requests.length, lock: spec.lock };
}

const record = (...names) =>
  `{ type: object, properties: { ${names.map((name) => `${name}: { type: string }`).join(', ')} } }`;

test('ask: an item whose price has other markup does not get null', async () => {
  const items = (n) =>
    [1, 2].map((at) => ({ name: `Lamp ${'abcd'[n - 1]}${'xy'[at - 1]}`, price: `$${n}${at}` }));
  const page = (n) =>
    items(n)
      .map(
        ({ name, price }, at) =>
          `<div class="card"><h2>${name}</h2><div><span class="${n === 4 && at ? 'sale' : 'price'}">${price}</span></div></div>`,
      )
      .join('');
  const field = `{ ask: the lamps, schema: { type: array, items: ${record('name', 'price')} } }`;
  const { values, wanted } = await crawl(4, page, items, field);
  expect(values).toEqual(wanted);
});

test('ask: a value under another caption, or of another kind, is asked about', async () => {
  const page = (n) => `<p class="state">${n < 4 ? 'Delivered' : 'Cancelled'} on ${n} May 2027</p>
    <div><span class="label">${n < 4 ? 'Paid' : 'Refunded'}</span> <span class="amount">$${n}0</span></div>
    <section><p class="price">${n < 4 ? `$${n}5` : 'Sold out'}</p></section><h1>Order ${n}</h1>`;
  const answer = (n) =>
    n < 4
      ? { order: `Order ${n}`, delivered: `${n} May 2027`, paid: `$${n}0`, price: `$${n}5` }
      : { order: 'Order 4', delivered: null, paid: null, price: null };
  const schema = record('order', 'paid', 'price').replace(
    'order:',
    'delivered: { type: string, format: date }, order:',
  );
  const { values } = await crawl(4, page, answer, `{ ask: the order, schema: ${schema} }`);
  expect(values[3]).toEqual(answer(4));
});

const WORDS = ['Oak', 'Pine', 'Elm', 'Ash', 'Fir', 'Yew', 'Box'];

test('ask: a blog with no classes costs three calls', async () => {
  const answer = (n) => `${WORDS[n - 1]} Writer`;
  const page = (n) =>
    `<article><h1>On ${WORDS[n - 1]} trees</h1><p>${answer(n)}</p><p>Some text.</p><p>More text.</p></article>`;
  const { calls, lock } = await crawl(6, page, answer, '{ ask: the author }');
  expect(calls, lock()).toBeLessThanOrEqual(3);
});

test('ask: documents of different lengths cost three calls', async () => {
  const answer = (n) => `Makes a thing of ${WORDS[n - 1]}.`;
  const page = (n) =>
    `<main><h1>make${WORDS[n - 1]}</h1><p>${answer(n)}</p>${'<p>More text.</p>'.repeat(n)}</main>`;
  const { calls, lock } = await crawl(6, page, answer, '{ ask: the summary }');
  expect(calls, lock()).toBeLessThanOrEqual(3);
});

test('ask: a title with a number in it costs no call', async () => {
  const answer = (n) => ({ title: n === 5 ? 'Catch 22' : `The ${WORDS[n - 1]}`, price: `£${n}1.77` });
  const page = (
    n,
  ) => `<ul class="breadcrumb"><li><a href="/">Home</a><li class="active">${answer(n).title}</ul>
    <article class="product_page"><div class="product_main"><h1>${answer(n).title}</h1><p class="price_color">${answer(n).price}</p>
    <p class="instock">In stock (${n} available)</p></div></article>`;
  const { calls } = await crawl(5, page, answer, `{ ask: the book, schema: ${record('title', 'price')} }`);
  expect(calls).toBeLessThanOrEqual(3);
});

test('ask: an optional value under a new label is not taken to be absent', async () => {
  const answer = (n) => (n === 4 ? null : `97800000${n}`);
  const page = (n) =>
    `<h1>A book</h1><p>Format: Paper</p>${n === 4 ? '' : `<p>${n === 5 ? 'ISBN-13' : 'ISBN'}: ${answer(n)}</p>`}`;
  const { values, wanted } = await crawl(5, page, answer, '{ ask: the ISBN, optional: true }');
  expect(values).toEqual(wanted);
});

test('ask: quotes with their tags cost three calls', async () => {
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
  const item = record('text', 'author').replace(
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

test('a check that held, and stopped holding while the model thought, does not pass', async () => {
  const sockets = [];
  const site = await serve(
    {
      '/': `<button onclick="out.textContent = 'Published'; fetch('/publish', { method: 'POST' })">Publish</button><p id="out"></p>
      <script>const socket = new WebSocket('ws://' + location.host); socket.onmessage = ({ data }) => { out.textContent = data; };</script>`,
      '/publish': '{}',
    },
    (socket) => sockets.push(socket),
  );
  const goal = task(
    `url: ${site.url}\nlimits: { step: 6s }\ngoal: Publish the post\naccept: { see: Published }`,
  );
  const model = await planner([
    plans([['click', 'Publish']], false),
    async (response, request) => {
      for (const socket of sockets) socket.send('Rejected, and back in drafts');
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return plans([])(response, request);
    },
  ]);
  const { code, said } = await goal.run(model.env);
  expect(code, said).toBe(1);
});
