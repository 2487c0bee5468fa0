import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ORDER, shop, statuses } from './shop.js';

const order = (item, rest = '') => `{ request: POST /order, json: { item: "${item}" }, save: order${rest} }`;
const least = (size) => `{ field: order.body.size, min: ${size} }`;
const loop = (save) =>
  `steps: [{ forEach: [fig, banana], ${save} steps: [${order('${item}', `, expect: ${least(1)}`)}] }]\n`;

// The spec, an edit to it, and how its tasks end in the run and in the recheck.
test.each([
  [
    'the last step’s expect',
    `steps: [${order('fig', `, expect: ${least(6)}`)}]\n`,
    'min: 6',
    'min: 3',
    'failed',
    'passed',
  ],
  [
    'a step that others should have followed',
    `steps: [${order('fig', `, expect: ${least(6)}`)}, ${order('pear')}]\n`,
    'min: 6',
    'min: 3',
    'failed',
    'failed',
  ],
  [
    'a clean-up that failed',
    `steps: [${order('fig')}]\naccept: ${least(6)}\nfinally: [{ request: GET /gone }]\n`,
    'min: 6',
    'min: 3',
    'failed',
    'failed',
  ],
  [
    'a value that a later step replaced',
    `steps: [${order('fig', `, expect: ${least(1)}`)}, ${order('banana')}]\n`,
    'min: 1',
    'min: 5',
    'passed',
    'error',
  ],
  ['each round of a loop', loop('save: all,'), 'min: 1', 'min: 5', 'passed', 'failed'],
  [
    'a round’s own item',
    loop('save: all,'),
    least(1),
    '{ field: order.body.item, equals: "${item}" }',
    'passed',
    'passed',
  ],
  ['rounds that were not kept', loop(''), 'min: 1', 'min: 5', 'passed', 'error'],
  [
    'a new failIf on data',
    `${ORDER}accept: ${least(1)}\n`,
    'accept:',
    `failIf: ${least(5)}\naccept:`,
    'passed passed passed',
    'passed passed failed',
  ],
  [
    'the task’s id and day',
    `steps: [${order('${task.id} ${today}')}]\naccept: ${least(99)}\n`,
    least(99),
    '{ field: order.body.item, equals: "${task.id} ${today}" }',
    'failed',
    'passed',
  ],
  [
    'an optional step, whose check still fails',
    `steps: [${order('fig', `, optional: true, expect: ${least(6)}`)}]\naccept: ${least(2)}\n`,
    'min: 2',
    'min: 1',
    'failed',
    'failed',
  ],
])('%s', async (_name, spec, from, to, before, after) => {
  const { run, recheck, edit } = await shop(spec);
  expect(statuses(await run())).toBe(before);
  edit(from, to);
  expect(statuses(await recheck())).toBe(after);
});

test('a masked value is not judged, and the values beside it are', async () => {
  const spec = `secrets: [TOKEN]\nsteps: [{ request: POST /order, json: { item: fig, echo: "\${secrets.TOKEN}" }, save: order }]\naccept: ${least(6)}\n`;
  const { run, recheck, edit } = await shop(spec);
  await run();
  edit('min: 6', 'min: 3');
  expect((await recheck()).code).toBe(0);
  edit(least(3), '{ that: $length(order.body.echo) < 9 }');
  expect(await recheck()).toMatchObject({ code: 3, stdout: expect.stringContaining('masked') });
});

test('checks on the page keep their outcomes, and a write that is refused late stays a failure', async () => {
  const page = `<h1>Desk</h1><input aria-label=Item><button>Order</button><p id=reply></p><p id=note>x</p><script>
    document.querySelector('button').onclick = () => {
      const item = document.querySelector('input').value;
      reply.textContent = 'Ordered ' + item;
      if (item === 'fig') note.textContent = '';
      if (item === 'pear') document.querySelector('h1').remove();
      const send = () => fetch('/order', { method: 'POST', body: JSON.stringify({ item }) });
      item === 'bad' ? setTimeout(send, 20000) : send();
    };</script>`;
  const spec = `url: /
rows: [lime, pear, bad, fig]
limits: { step: 2s }
steps: [{ fill: Item, with: "\${row.value}" }, click: Order]
extract: { reply: "#reply", note: "#note" }
accept:
  - see: Desk
  - { field: reply, minLength: 50 }
  - field: note
`;
  const { run, recheck, edit, site } = await shop(spec, {}, { '/': page });
  expect(statuses(await run())).toBe('failed failed failed failed');
  const requests = site.requests.length;

  edit('minLength: 50 }\n  - field: note', 'minLength: 5 }');
  const loosened = await recheck();
  expect(loosened.results.map(({ error }) => error?.code)).toEqual([
    undefined,
    'CHECK_FAILED',
    'HTTP_ERROR',
    'BAD_VALUE',
  ]);
  const shots = loosened.results.flatMap(({ steps }) => steps.flatMap(({ shot }) => shot?.path ?? []));
  expect(new Set(shots.map((path) => existsSync(join(loosened.dir, path))))).toEqual(new Set([true]));

  edit('see: Desk', 'see: Ordered');
  const changed = await recheck();
  expect(changed.results[0]).toMatchObject({
    status: 'error',
    error: { message: expect.stringContaining('needs the page') },
  });
  expect(changed.stdout).toContain('would repeat the actions of 1 task');
  edit('see: Ordered', 'see: Desk');
  expect(statuses(await recheck())).toBe('passed failed failed failed');
  expect(site.requests).toHaveLength(requests);
});
