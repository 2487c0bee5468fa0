// Each goal is planned on one record, and replayed with no model on other values or a later page.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';
import { planner, plans, task } from './support.js';

const go = (id) => `<form method="post" action="/done?${id}"><button>Go</button></form>`;
const table = (...rows) => `<table>${rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`;
const people = (row) =>
  row('Cyd Moss', 'Dee Fox', 'cyd') +
  row('Mary Ann Lee', 'Ann Lee', 'mary') +
  row('Bob Ray', 'Eve Poe', 'bob');
const rowsOf = (cells) =>
  `<table>${people((...person) => `<tr><td>${cells(...person).join('<td>')}`)}</table>`;

/** `page` is planned on with `planned`. `right` must then act on Bob's record, and `absent` on none. */
const byName = (page, more = {}) => ({
  page,
  goal: 'Remove ${vars.a}',
  planned: { a: 'Cyd Moss' },
  right: { a: 'Bob Ray' },
  absent: { a: 'Ann Lee' },
  ...more,
});

const CASES = {
  'a name that shares its cell with an address': byName(
    rowsOf((name, _, id) => [`<b>${name}</b> <small>${id}@corp.example</small>`, go(id)]),
  ),
  'a name over a second line': byName(rowsOf((name, _, id) => [`${name}<br><i>${id}</i>`, go(id)])),
  'a name after a label': byName(rowsOf((name, _, id) => [`Request of ${name}`, go(id)])),
  'a name in two columns': byName(rowsOf((name, _, id) => [...name.split(/ (?=\w+$)/), go(id)])),
  'a name in another case': byName(
    rowsOf((name, manager, id) => [name, manager, go(id)]),
    { planned: { a: 'cyd moss' } },
  ),
  "a card's name": byName(
    people(
      (name, manager, id) => `<li><div class="name">${name}</div><div class="boss">${manager}</div>${go(id)}`,
    ),
  ),
  'a grid whose last cell has two buttons': byName(
    `<div role="grid">${people(
      (name, manager, id) =>
        `<div role="row">${[name, manager, `<button>Edit</button>${go(id)}`].map((cell) => `<div role="gridcell">${cell}</div>`).join('')}</div>`,
    )}</div>`,
  ),
  'a section that the sentence names': byName(
    `<h2>Apollo</h2>${table(['Cyd Moss', go('cyd')], ['Bob Ray', go('bob')])}<h2>Gemini</h2>${table(['Ann Lee', go('ann')])}`,
    { goal: 'Remove ${vars.a} from the Apollo team' },
  ),
  'a number beside a name': byName(
    table(
      ['#977', 'Cyd Moss (retail)', go('cyd')],
      ['#1042', 'Ann Lee (retail)', go('ann')],
      ['#5', 'Bob Ray (trade)', go('bob')],
    ),
    {
      goal: 'Refund ${vars.b} to ${vars.a}',
      planned: { a: 'Cyd Moss', b: '977' },
      right: { a: 'Bob Ray', b: '5' },
      absent: { a: 'Ann Lee', b: '104' },
    },
  ),
  'a short number': byName(table(['#41', 1, go('cyd')], ['#42', 12, go('bob')]), {
    planned: { a: '41' },
    right: { a: '42' },
    absent: { a: '12' },
  }),
  'the only card of a queue': byName((run) => {
    const [name, id] = run === 'planned' ? ['Cyd Moss', 'cyd'] : ['Bob Ray', 'bob'];
    return `<div class="card"><h3>${name}</h3><div><p>3 days off</p>${go(id)}</div></div>`;
  }),
};

const writes = {};
beforeAll(async () => {
  const cases = Object.values(CASES);
  let run = 'planned';
  const site = await serve({
    '/case': ({ url }) => {
      const index = url.split('?')[1];
      const { page } = cases[index];
      return (typeof page === 'string' ? page : page(run)).replaceAll('/done?', `/done?${index}-`);
    },
    '/done': 'All done',
  });
  const model = await planner([plans([['click', /button "Go"/]])]);
  const cwd = project({});
  for (run of ['planned', 'right', 'absent']) {
    for (const [index, each] of cases.entries()) {
      const spec = { url: `${site.url}/case?${index}`, vars: each[run], goal: each.goal };
      const limits = { step: run === 'absent' ? '2s' : '15s' };
      writeFileSync(
        join(cwd, `${index}.yaml`),
        JSON.stringify({ ...spec, limits, accept: { see: 'All done' } }),
      );
    }
    site.requests.length = 0;
    const env = run === 'planned' ? model.env : {};
    await taskrun(['.', '--screenshots', 'off', '--workers', '4'], { cwd, env });
    writes[run] = site.requests.flatMap(({ method, url }) => (method === 'POST' ? url.slice(6) : []));
  }
});

test.each(Object.keys(CASES).map((name, index) => [name, index]))(
  '%s leads to its own record only',
  (_, index) => {
    const made = (run) => writes[run].filter((write) => write.startsWith(`${index}-`));
    expect(['planned', 'right', 'absent'].map(made)).toEqual([[`${index}-cyd`], [`${index}-bob`], []]);
  },
);

test('a short value in a name is not taken for a live count', async () => {
  let id = 42;
  const site = await serve({ '/': () => go(id).replace('Go', `Cancel booking ${id}`), '/done': 'All done' });
  const goal = task(
    `url: ${site.url}\nvars: { id: "42" }\ngoal: Cancel booking \${vars.id}\nlimits: { step: 2s }\naccept: { see: All done }`,
  );
  expect((await goal.run((await planner([plans([['click', /Cancel/]])])).env)).code).toBe(0);
  id = 57;
  expect((await goal.run()).result.error.code).toBe('TARGET_NOT_FOUND');
});

test('a plan with a write that the site turned down, and its second try, is not kept', async () => {
  const site = await serve({
    '/': `<select id="size" aria-label="Size"><option value="">Choose<option>Large</select><p id="out"></p>
      <button onclick="fetch('/add?' + size.value, { method: 'POST' }).then((r) => r.text()).then((t) => (out.textContent = t))">Add</button>`,
    '/add': ({ url }) => (url.endsWith('Large') ? 'All done' : 'Pick a size.'),
  });
  const goal = task(`url: ${site.url}\ngoal: Add one shirt in Large\naccept: { see: All done }`);
  const again = plans([
    ['select', 'Size', 'Large'],
    ['click', 'Add'],
  ]);
  expect((await goal.run((await planner([plans([['click', 'Add']], false), again])).env)).code).toBe(0);
  const { code, said } = await goal.run();
  expect([code, said]).toEqual([2, expect.stringContaining('model')]);
});
