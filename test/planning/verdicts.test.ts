// When a planned goal ends, and what it has to show for it.
import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../support/index.js';
import { depending, no, says, unsure, yes } from '../support/stand-in-model.js';
import { planner, plans, task } from './support.js';

const goalOn = (site, goal, more = 'accept: { see: All done }') =>
  task(`url: ${site.url}\ngoal: ${goal}\nlimits: { step: 1s }\n${more}`);

test('a goal that asks for a change does not pass with no step, and one that only looks does', async () => {
  const site = await serve({ '/': 'All done' });
  const changing = goalOn(site, 'Add a note');
  const { result } = await changing.run((await planner([plans([])])).env);
  expect([result.error.code, result.model.calls]).toEqual(['PLAN_FAILED', 2]);
  expect(existsSync(join(changing.cwd, 'task.lock.json'))).toBe(false);

  const looking = goalOn(site, 'Open the home page');
  expect((await looking.run((await planner([plans([], true, { asks: 'view' })])).env)).code).toBe(0);
  expect((await looking.run()).code).toBe(0);
});

test('a goal that the model calls impossible ends at once, with its reason', async () => {
  const site = await serve({ '/': 'All done' });
  const model = await planner([plans([], false, { impossible: true, note: 'There is no such user' })]);
  const { result } = await goalOn(site, 'Delete Ann').run(model.env);
  expect(result.error.message).toContain('There is no such user');
  expect(result.model.calls).toBe(1);
});

const sending = () =>
  serve({
    '/': `<button onclick="fetch('/save', { method: 'POST' }); out.append('All done')">Send</button><button>Help</button><p id="out">`,
    '/save': '{}',
  });

test("the next plan's no to a step fails the goal, whatever the checks say", async () => {
  const model = await planner([
    plans([['click', 'Send']], false),
    plans([], true, { worked: false, note: 'It went to Bob' }),
  ]);
  const { result } = await goalOn(await sending(), 'Send it to Ann').run(model.env);
  expect(result.error.message).toContain('It went to Bob');
  expect(model.prompts('judge')).toEqual([]);
  expect(model.prompts('plan')[1]).toContain('POST /save was answered with HTTP 200');
});

test("the judge sees the last steps' writes, and its no stands without a quote and is not asked for again", async () => {
  const verdicts = [no('', 'Nothing says who got it'), yes('All done')];
  const model = await planner(
    [plans([['click', 'Send']]), plans([['hover', 'Help']]), plans([])],
    depending(() => verdicts.shift()),
  );
  const { result } = await goalOn(await sending(), 'Send it to Ann').run(model.env);
  expect(result.error.message).toContain('Nothing says who got it');
  expect(model.prompts('judge')).toHaveLength(1);
  expect(model.prompts('judge')[0]).toContain('POST /save was answered with HTTP 200');
});

test('a verdict is used again with no model, and not under another', async () => {
  const site = await serve({ '/': 'The order has been shipped' });
  const claim = task(`{ url: "${site.url}", accept: { verify: It is on its way } }`);
  const model = await planner([], yes('The order has been shipped'));
  const calls = async (env) => (await claim.run(env)).result.model?.calls ?? 0;
  expect([
    await calls(model.env),
    await calls(model.env),
    await calls({ ...model.env, TASKRUN_MODEL: 'other' }),
  ]).toEqual([1, 0, 1]);
  expect((await claim.run()).code).toBe(0);
});

test('a goal that asks for data gives it, and only a comparison is read by the model again', async () => {
  let prices = { Oak: 30, Pine: 12, Elm: 21 };
  const rows = () => Object.entries(prices).map(([name, price]) => ({ name, price: `$${price}` }));
  const site = await serve({
    '/': () =>
      `<table><tr><th>Lamp<th>Price${rows()
        .map(({ name, price }) => `<tr><td>${name}<td>${price}`)
        .join('')}</table>`,
  });
  const reads = (pick) =>
    depending(({ prompt }) =>
      prompt.includes('Find: ') ? says(JSON.stringify({ value: pick(rows()) })) : unsure(),
    );
  const data = { asks: 'data' };

  const price = goalOn(
    site,
    'Find the price of ${vars.lamp}',
    'vars: { lamp: Oak }\naccept: { field: found.price }',
  );
  const model = await planner(
    [plans([], true, data), plans([['extract', '', 'price']], true, data)],
    reads(([oak]) => ({ price: oak.price })),
  );
  const first = await price.run(model.env);
  expect(first.result.data, first.said).toEqual({ found: { price: '$30' } });
  expect((await price.run({}, '--var', 'lamp=Elm')).result.data).toEqual({ found: { price: '$21' } });

  const cheapest = goalOn(site, 'Find the two that cost least', 'accept: { field: found, count: 2 }');
  const least = (all) => all.toSorted((a, b) => a.price.slice(1) - b.price.slice(1)).slice(0, 2);
  const comparer = await planner(
    [plans([['extract-list', '', 'name, price', { compared: true }]], true, data)],
    reads(least),
  );
  expect((await cheapest.run(comparer.env)).code).toBe(0);
  prices = { Oak: 5, Pine: 12, Elm: 21 };
  const { result } = await cheapest.run(comparer.env);
  expect([result.data.found.map(({ name }) => name), result.model.calls]).toEqual([['Oak', 'Pine'], 1]);
});

/** The toast leaves while the model thinks, and `meanwhile` runs then. */
async function afterToast(meanwhile: string, check = '') {
  const events = new EventEmitter();
  const thinking = once(events, 'thinking');
  const site = await serve({
    '/': `<button onclick="out.innerHTML = '<b id=toast>Sent</b>'; state.textContent = 'Queued'; clock.textContent = '9:30:02'">Send</button>
      <p id="out"></p><p id="state"></p><p id="tip">Press F1 for help</p><p id="clock">9:30:01</p><p id="late"></p>
      <script>fetch('/thinking').then(() => { out.innerHTML = ''; ${meanwhile}; fetch('/left') })</script>`,
    '/thinking': (_request, response) => void thinking.then(() => response.end()),
    '/left': () => String(events.emit('left')),
  });
  const slow = async (response, request) => {
    events.emit('thinking');
    await once(events, 'left');
    await plans([])(response, request);
  };
  const model = await planner([plans([['click', 'Send']], false), slow, plans([])]);
  const rest = `ignoreRequests: [/thinking]\naccept: [{ element: "#toast" }, ${check}]`;
  return goalOn(site, 'Send it', rest).run(model.env);
}

test.each([
  ['nothing else happens', ''],
  ['a tip and a clock move on', `tip.textContent = 'Drag to sort'; clock.textContent = '9:30:08'`],
])('a toast that leaves while the model thinks has still been seen, if %s', async (_, meanwhile) => {
  const { code, said } = await afterToast(meanwhile);
  expect(code, said).toBe(0);
});

test.each([
  ['a line is added', `late.textContent = 'Bounced'`, ''],
  ['what the step wrote is replaced', `state.textContent = 'Bounced'`, ''],
  ["a notice takes a tip's place", `tip.role = 'alert'; tip.textContent = 'Bounced'`, ''],
  ["what must not be seen takes a tip's place", `tip.textContent = 'Bounced'`, '{ notSee: Bounced }'],
])('a toast that has left no longer counts if %s', async (_, meanwhile, check) => {
  const { code, said } = await afterToast(meanwhile, check);
  expect(code, said).toBe(1);
  expect(said).toMatch(check ? /Bounced/ : /#toast/);
});

const button = (name, id) => `<form method="post" action="/done?${id}"><button>${name}</button></form>`;
test('scrolling is no change', async () => {
  const site = await serve({
    '/': `<h1>Newsletter</h1>${button('Subscribe', 1)}<p style="margin-top: 200em">End`,
  });
  const goal = task(`url: ${site.url}\ngoal: Subscribe to the newsletter\naccept: { see: Newsletter }`);
  const model = await planner([plans([['scroll', '', '']], true, { asks: 'change' }), plans([])]);
  expect((await goal.run(model.env)).result.error.message).toContain('no step has been done');
});

test("the model's no is not discarded by a step that mends nothing", async () => {
  const site = await serve({ '/': button('Pay', 1), '/done': '<h1>Your order</h1>The card was declined.' });
  const goal = task(`url: ${site.url}\ngoal: Pay for the order\naccept: { see: Your order }`);
  const model = await planner([
    plans([['click', 'Pay']], false),
    plans([['wait', '', 'Your order']], true, { worked: false, note: 'The card was declined.' }),
    plans([]),
  ]);
  expect((await goal.run(model.env)).result.error.message).toContain('The card was declined');
});

test('a check that held, and stopped holding while the model thought, does not pass', async () => {
  const sockets = [];
  const site = await serve(
    {
      '/': `<button onclick="out.textContent = 'Published'; fetch('/publish', { method: 'POST' })">Publish</button><p id="out" role="status"></p>
      <script>const socket = new WebSocket('ws://' + location.host); socket.onmessage = ({ data }) => { out.textContent = data; socket.send('seen'); };</script>`,
      '/publish': '{}',
    },
    (socket) => sockets.push(socket),
  );
  const goal = task(
    `url: ${site.url}\nlimits: { step: 2s }\ngoal: Publish the post\naccept: { see: Published }`,
  );
  const model = await planner([
    plans([['click', 'Publish']], false),
    async (response, request) => {
      for (const socket of sockets) socket.send('Rejected, and back in drafts');
      await once(sockets[0], 'message');
      return plans([])(response, request);
    },
  ]);
  expect((await goal.run(model.env)).result.error.message).toContain('see Published');
});

test('a goal that changes and reads, on a page that sends no request, cannot pass on old text', async () => {
  let onClick = "out.append('Milk is on the list')";
  const site = await serve({
    '/': () => `<p>All done<dl><dt>Owner<dd>Ann</dl><button onclick="${onClick}">Add</button><p id="out">`,
  });
  const judging = (quote) =>
    depending(({ prompt }) => (prompt.includes('Find: ') ? says('{"value": {"owner": "Ann"}}') : yes(quote)));
  const steps = [
    ['click', 'Add'],
    ['extract', '', 'owner'],
  ];
  const model = async (quote) => (await planner([plans(steps, true, { asks: 'both' })], judging(quote))).env;
  const goal = goalOn(site, 'Add milk and find the owner', '');
  const first = await goal.run(await model('Milk is on the list'));
  expect(first.code, first.said).toBe(0);

  onClick = "out.append('Try later')";
  expect((await goal.run(await model('All done'))).code).toBe(1);
});

test('clicks that showed nothing are not made again, however many there were', async () => {
  let clicks = 0;
  const site = await serve({
    '/': `<button onclick="new Image().src = '/note?' + Math.random()">One</button><button>Two</button>`,
    '/note': () => String(++clicks),
  });
  const model = await planner([
    plans([
      ['click', 'One'],
      ['click', 'Two'],
    ]),
  ]);
  const { code } = await goalOn(site, 'Press both buttons', '').run(model.env);
  expect([code, clicks]).toEqual([1, 1]);
});
