// Replays on a page whose data has changed: each must act on the right record, or not at all.
import { expect, test } from 'vitest';
import { serve } from '../support/index.js';
import { planner, plans, task } from './support.js';

const posts = (site) => site.requests.filter(({ method }) => method === 'POST').map(({ url }) => url);
const button = (name, id) => `<form method="post" action="/done?${id}"><button>${name}</button></form>`;
const table = (rows) =>
  `<table>${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`).join('')}</table>`;

/** Plans on the first page, and replays on the second with no model. */
async function replayOn([first, second], spec, answers, flags = [], env = {}) {
  let page = first;
  const site = await serve({ '/': () => page, '/done': 'All done' });
  const goal = task(`url: ${site.url}\nlimits: { step: 2s }\naccept: { see: All done }\n${spec}`);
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
