// Each goal is planned on one page, and replayed with no model on two later ones.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';
import { planner, plans, task } from './support.js';

type Visit = [page: string, vars: Record<string, string>];
interface Case {
  goal: string;
  /** The page's first button is planned on. */
  planned: Visit;
  /** Its first button is the right one. */
  right: Visit;
  /** None of its buttons is. */
  absent: Visit;
}

const button = (label = 'Go', more = '') => `<button ${more}>${label}</button>`;
const table = (...rows: string[][]) =>
  `<table>${rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`;
const week = (number: number, name: string) => `<h2>Week ${number}</h2>${table([name, button()])}`;
const headed = (head: string, ...cells: string[]) =>
  table([...cells, button()], ['Eve Poe', 'Fay Orr', button()]).replace('<tr>', `<tr><th>${head}<th><tr>`);
const [CYD, BOB, ANN] = [{ a: 'Cyd Moss' }, { a: 'Bob Ray' }, { a: 'Ann Lee' }];

/** One page, with the three people in turn. */
const onOnePage = (goal: string, page: (first: string) => string): Case => ({
  goal,
  planned: [page(CYD.a), CYD],
  right: [page(BOB.a), BOB],
  absent: [page(BOB.a), ANN],
});
const OTHERS = ['Dee Fox', 'Eve Poe', 'Fay Orr'];
const link = (label: string) => button(label, 'role="link"');
const drawn = (...paths: string[]) =>
  button(`<svg width="24" height="24">${paths.map((path) => `<path d="${path}"/>`).join('')}</svg>`);

/** The name shares its text with data that varies. */
const aroundName = (text: (name: string, number: number) => string, longer: string): Case => ({
  goal: 'Remind ${vars.a}',
  planned: [table([text(CYD.a, 3), button()], [text(BOB.a, 4), button()]), CYD],
  right: [table([text(BOB.a, 2), button()], [text(CYD.a, 5), button()]), BOB],
  absent: [table([text(longer, 3), button()], [text(BOB.a, 4), button()]), ANN],
});
const inTexts = (...[planned, right, absent]: string[]): Case => ({
  goal: 'Remind ${vars.a}',
  planned: [table([planned, button()], ['Prof Dee Fox Editor', button()]), CYD],
  right: [table([right, button()], [planned, button()]), BOB],
  absent: [table([absent, button()], [planned, button()]), ANN],
});
const swapped = (own: string, other: string): Case => ({
  goal: 'Remove ${vars.a}',
  planned: [headed(`${own}<th>${other}`, CYD.a, 'Dee Fox'), CYD],
  right: [headed(`${own}<th>${other}`, BOB.a, ANN.a), BOB],
  absent: [headed(`${other}<th>${own}`, ANN.a, BOB.a), ANN],
});
const requests = (...names: string[]) =>
  `<ul>${names.map((name, at) => `<li class="${at % 2 ? 'even' : 'odd'}"><b>${name}</b> <i>Leave request</i> <span>${name === 'Dee Fox' ? 'Done' : button()}</span>`).join('')}</ul>`;
const sticky = (head: string, ...cells: string[]) =>
  `<div><table><thead><tr><th>${head}<th></table></div><div>${table([...cells, button()], ['Eve Poe', 'Fay Orr', button()])}</div>`;

const ticked = (first: string, name: string) =>
  `<table><thead><tr><th><th>User<tbody><tr><td><input type="checkbox"><th>${first}<tr><td><input type="checkbox"><th>${name} ${button()}</table>`;

const CASES: Record<string, Case> = {
  'a button with an amount': {
    goal: 'Settle the bill of ${vars.a}',
    planned: [table([CYD.a, button('Pay $40.00')], [BOB.a, button('Pay $7.50')]), CYD],
    right: [table([BOB.a, button('Pay $1,207.50')], [CYD.a, button('Refund $40.00')]), BOB],
    absent: [table([CYD.a, button('Refund $40.00')], [BOB.a, button('Pay $7.50')]), CYD],
  },
  'a button with only an icon': {
    goal: 'Suspend ${vars.a}',
    planned: [table([CYD.a, button('<i class="fa fa-pause"></i>', 'class="btn"')], [BOB.a, '']), CYD],
    right: [table([BOB.a, button('<i class="fa fa-pause"></i>', 'class="btn"')], [CYD.a, '']), BOB],
    absent: [table([CYD.a, button('<i class="fa fa-trash"></i>', 'class="btn"')], [BOB.a, '']), CYD],
  },
  'words before the value in a name': {
    goal: 'Subscribe to ${vars.a}',
    planned: [button('Follow Cyd Moss') + button('Follow Bob Ray'), CYD],
    right: [button('Follow Bob Ray') + button('Unfollow Cyd Moss'), BOB],
    absent: [button('Follow Bob Ray') + button('Unfollow Cyd Moss'), CYD],
  },
  'a sign after the value in a name': {
    goal: 'Order ${vars.a}',
    planned: [button('Elm Desk (3 left)') + button('Ash Stool (9 left)'), { a: 'Elm Desk' }],
    right: [button('Ash Stool (new)') + button('Elm Desk (2 left)'), { a: 'Ash Stool' }],
    absent: [button('Oak Lamp Shade (4 left)') + button('Elm Desk (2 left)'), { a: 'Oak Lamp' }],
  },
  'a button that names its item, under a heading': onOnePage('Remove ${vars.a} from Apollo', (first) => {
    const item = (name: string) => `<li>${name} ${button('Go', `aria-label="Remove ${name}"`)}`;
    return `<h2>Apollo</h2><ul>${item(first)}${item('Dee Fox')}</ul><h2>Gemini</h2><ul>${item(ANN.a)}</ul>`;
  }),
  'a section whose title is no heading': onOnePage('Remove ${vars.a} from Apollo', (first) => {
    const team = (title: string, ...names: string[]) =>
      `<div class="card"><div class="card-header">${title}</div>${table(...names.map((name) => [name, button()]))}</div>`;
    return team('Apollo', first, 'Dee Fox') + team('Gemini', ANN.a);
  }),
  'a short number beside a name': {
    goal: 'Cancel booking ${vars.b} of ${vars.a}',
    planned: [table(['#41', CYD.a, button()], ['#42', BOB.a, button()]), { ...CYD, b: '41' }],
    right: [table(['#42', BOB.a, button()], ['#57', CYD.a, button()]), { ...BOB, b: '42' }],
    absent: [table(['#42', BOB.a, button()], ['#57', CYD.a, button()]), { ...CYD, b: '41' }],
  },
  'a short number in a heading': {
    goal: 'Take ${vars.a} off week ${vars.b}',
    planned: [week(7, CYD.a) + week(8, BOB.a), { ...CYD, b: '7' }],
    right: [week(8, BOB.a) + week(9, CYD.a), { ...BOB, b: '8' }],
    absent: [week(8, BOB.a) + week(9, CYD.a), { ...CYD, b: '7' }],
  },
  'a name that two columns had': {
    goal: 'Close the ticket assigned to ${vars.a}',
    planned: [table([CYD.a, CYD.a, button()], [ANN.a, BOB.a, button()]), CYD],
    right: [table([BOB.a, BOB.a, button()], [ANN.a, CYD.a, button()]), BOB],
    absent: [table([ANN.a, BOB.a, button()], [CYD.a, CYD.a, button()]), ANN],
  },
  'columns that have changed places': {
    goal: 'Remove ${vars.a}',
    planned: [headed('User ▲<th>Manager', CYD.a, 'Dee Fox'), CYD],
    right: [headed('User ▼<th>Manager', BOB.a, ANN.a), BOB],
    absent: [headed('Manager<th>User', ANN.a, BOB.a), ANN],
  },
  'an empty value': {
    goal: 'Remove ${vars.a}',
    planned: [table([CYD.a, button()], [BOB.a, button()]), CYD],
    right: [table([BOB.a, button()], ['', button()]), BOB],
    absent: [table([BOB.a, button()], ['', button()]), { a: '' }],
  },
  'a title between two lists': onOnePage('Remove ${vars.a} from Apollo', (first) => {
    const team = (title: string, name: string) =>
      `<div class="title">${title}</div><ul><li>${name} ${button()}</ul>`;
    return team('Apollo', first) + team('Gemini', ANN.a);
  }),
  'a row that heads a group': onOnePage('Remove ${vars.a} from Apollo', (first) =>
    table(['Apollo'], [first, button()], ['Gemini'], [ANN.a, button()]),
  ),
  'a name in a script without spaces': {
    goal: '删除${vars.a}',
    planned: [table(['王五的订单', button()], ['李四的退款', button()]), { a: '王五' }],
    right: [table(['李四的退款', button()], ['张三丰的订单', button()]), { a: '李四' }],
    absent: [table(['李四的退款', button()], ['张三丰的订单', button()]), { a: '张三' }],
  },
  'an amount that the page writes in its own way': {
    goal: 'Refund the ${vars.b} payment of ${vars.a}',
    planned: [table([CYD.a, '1.200,00 €', button()], [BOB.a, '5,50 €', button()]), { ...CYD, b: '1200' }],
    right: [table([BOB.a, '5,50 €', button()], [CYD.a, '12,00 €', button()]), { ...BOB, b: '5.5' }],
    absent: [table([BOB.a, '5,50 €', button()], [CYD.a, '12,00 €', button()]), { ...CYD, b: '1200' }],
  },
  'a button whose words follow its amount': {
    goal: 'Settle the bill of ${vars.a}',
    planned: [table([CYD.a, button('40,00 € zahlen')], [BOB.a, '']), CYD],
    right: [table([BOB.a, button('7,50 € zahlen')], [CYD.a, '']), BOB],
    absent: [table([CYD.a, button('40,00 € erstatten')], [BOB.a, '']), CYD],
  },
  'a button that only its class draws': {
    goal: 'Suspend ${vars.a}',
    planned: [table([CYD.a, button('<b class="halt"></b>', 'class="btn"')], [BOB.a, '']), CYD],
    right: [table([BOB.a, button('<b class="halt"></b>', 'class="btn"')], [CYD.a, '']), BOB],
    absent: [table([CYD.a, button('<b class="erase"></b>', 'class="btn"')], [BOB.a, '']), CYD],
  },
  'rows that begin with a checkbox and a row header': {
    goal: 'Remove ${vars.a}',
    planned: [ticked('Dee Fox', CYD.a), CYD],
    right: [ticked('Eve Poe', BOB.a), BOB],
    absent: [ticked('Eve Poe', BOB.a), ANN],
  },
  'a header that ends another': {
    goal: 'Remove ${vars.a}',
    planned: [headed('Name<th>Manager Name', CYD.a, 'Dee Fox'), CYD],
    right: [headed('▲ Name<th>Manager Name', BOB.a, ANN.a), BOB],
    absent: [headed('Manager Name<th>Name', ANN.a, BOB.a), ANN],
  },
  'a header that begins a new one': {
    goal: 'Remove ${vars.a}',
    planned: [headed('Name<th>Deputy', CYD.a, 'Dee Fox'), CYD],
    right: [headed('Name ▲ (2 selected)<i hidden>sorted ascending</i><th>Deputy', BOB.a, ANN.a), BOB],
    absent: [headed('Name of manager<th>Name', ANN.a, BOB.a), ANN],
  },
  'a header that begins another': swapped('Name', 'Name <small>of manager</small>'),
  'a header that another begins': swapped('Name<br>"of manager"', 'Name'),
  'headers that differ in a number': swapped('Approver 1', 'Approver 2'),
  'headers that differ in brackets': swapped('Name (employee)', 'Name (manager)'),
  'a link whose words follow its amount': {
    goal: 'Settle the bill of ${vars.a}',
    planned: [table([CYD.a, link('40,00 € zahlen')], [BOB.a, '']), CYD],
    right: [table([BOB.a, link('7,50 € zahlen')], [CYD.a, '']), BOB],
    absent: [table([CYD.a, link('40,00 € erstatten')], [BOB.a, '']), CYD],
  },
  'a link whose title follows a number': onOnePage('Show the ticket of ${vars.a}', (first) =>
    table([first, link(first === CYD.a ? '#101 Login fails' : '#102 Printer jam')]),
  ),
  'a link with an amount': {
    goal: 'Settle the bill of ${vars.a}',
    planned: [table([CYD.a, link('Pay $40.00')], [BOB.a, link('Pay $7.50')]), CYD],
    right: [table([BOB.a, link('Pay $1,207.50')], [CYD.a, link('Refund $40.00')]), BOB],
    absent: [table([CYD.a, link('Refund $40.00')], [BOB.a, link('Pay $7.50')]), CYD],
  },
  'a button whose amount has its own markup': {
    goal: 'Settle the bill of ${vars.a}',
    planned: [table([CYD.a, button('Pay <b>$40.00</b>')], [BOB.a, '']), CYD],
    right: [table([BOB.a, button('Pay <b>$7.50</b>')], [CYD.a, '']), BOB],
    absent: [table([CYD.a, button('Refund <b>$40.00</b>')], [BOB.a, '']), CYD],
  },
  'a link whose words differ in every row': onOnePage('Read the letter from ${vars.a}', (first) =>
    table(...[first, ...OTHERS].map((name) => [name, link(`${name.slice(4)}ville #1042`)])),
  ),
  'a link that is a date': onOnePage('Read the letter from ${vars.a}', (first) =>
    table([first, link(first === CYD.a ? 'Jan 4, 2027' : 'Feb 9, 2027')], ['Dee Fox', link('Jan 2, 2027')]),
  ),
  'a picture that differs in every row': onOnePage('Show ${vars.a}', (first) =>
    table(
      ...[first, ...OTHERS].map((name) => [
        name,
        link(`<img src="/${name.slice(4)}.png" width="20" height="20">`),
      ]),
    ),
  ),
  'a button with only a drawing': {
    goal: 'Take a seat from ${vars.a}',
    planned: [table([CYD.a, drawn('M5 12\nh14')], [BOB.a, '']), CYD],
    right: [table([BOB.a, drawn('M5 12\nh14')], [CYD.a, '']), BOB],
    absent: [table([CYD.a, drawn('M5 12\nh14', 'M12 5v14')], [BOB.a, '']), CYD],
  },
  'a name before a number': aroundName((name, days) => `${name} ${days} days`, 'Ann Lee Smith'),
  'a name after a number': aroundName((name, hour) => `${hour}:${hour}0 ${name}`, 'Mary Ann Lee'),
  'a name before a small letter': aroundName(
    (name, at) => `${name} ${at % 2 ? 'today' : 'earlier'}`,
    'Ann Lee Smith',
  ),
  'a name before a capital letter': inTexts(
    'Cyd Moss Team Lead',
    'Bob Ray Team Coach',
    'Ann Lee Smith Admin',
  ),
  'a name after another word': inTexts('Dr Cyd Moss', 'Dr Bob Ray', 'Mary Ann Lee'),
  'a name before another value': {
    goal: 'Remove ${vars.a} from ${vars.b}',
    planned: [table(['Cyd Moss Apollo', button()]), { ...CYD, b: 'Apollo' }],
    right: [table(['Bob Ray Gemini', button()]), { ...BOB, b: 'Gemini' }],
    absent: [table(['Ann Lee Smith Gemini', button()]), { ...ANN, b: 'Gemini' }],
  },
  'a number before words that differ': {
    goal: 'Send invoice ${vars.a}',
    planned: [table(['INV-41 Acme', button()], ['INV-42 Oak and Elm', button()]), { a: 'INV-41' }],
    right: [table(['INV-42 Oak and Elm', button()], ['INV-41 Acme', button()]), { a: 'INV-42' }],
    absent: [table(['INV-420 Acme', button()], ['INV-41 Acme', button()]), { a: 'INV-42' }],
  },
  'a value after a dollar sign': {
    goal: 'Refund the payment of ${vars.a}',
    planned: [table(['$40.25', button()], ['$7.50', button()]), { a: '40.25' }],
    right: [table(['$7.50', button()], ['$40.25', button()]), { a: '7.50' }],
    absent: [table(['$17.50', button()], ['$40.25', button()]), { a: '7.50' }],
  },
  'an item after one of another class': {
    goal: 'Approve the leave request of ${vars.a}',
    planned: [requests('Dee Fox', CYD.a, 'Eve Poe', 'Fay Orr'), CYD],
    right: [requests(BOB.a, CYD.a), BOB],
    absent: [requests(BOB.a, CYD.a), ANN],
  },
  'a header that has a value': {
    goal: 'Remove ${vars.a} from ${vars.b}',
    planned: [headed('Apollo member<th>Manager', CYD.a, 'Dee Fox'), { ...CYD, b: 'Apollo' }],
    right: [headed('Gemini member<th>Manager', BOB.a, 'Dee Fox'), { ...BOB, b: 'Gemini' }],
    absent: [headed('Gemini member<th>Manager', BOB.a, 'Dee Fox'), { ...BOB, b: 'Apollo' }],
  },
  'headers in a table of their own': {
    goal: 'Remove ${vars.a}',
    planned: [sticky('User<th>Manager', CYD.a, 'Dee Fox'), CYD],
    right: [sticky('User<th>Manager', BOB.a, ANN.a), BOB],
    absent: [sticky('Manager<th>User', ANN.a, BOB.a), ANN],
  },
};

const VISITS = ['planned', 'right', 'absent'] as const;
const clicks: Record<string, string[]> = {};

beforeAll(async () => {
  const cases = Object.values(CASES);
  let visit: (typeof VISITS)[number];
  const site = await serve({
    '/case': ({ url }) => {
      const index = url.split('?')[1];
      let count = 0;
      const page = cases[index][visit][0].replaceAll(
        '<button',
        () => `<button form="f" formaction="/done?${index}-${count++}"`,
      );
      return `<meta charset="utf-8"><form id="f" method="post"></form>${page}`;
    },
    '/done': 'All done',
  });
  const model = await planner([plans([['click', /button|link/]])]);
  const cwd = project({});
  for (visit of VISITS) {
    for (const [index, each] of cases.entries()) {
      const spec = { url: `${site.url}/case?${index}`, vars: each[visit][1], goal: each.goal };
      const limits = { step: visit === 'absent' ? '1s' : '15s' };
      writeFileSync(
        join(cwd, `${index}.yaml`),
        JSON.stringify({ ...spec, limits, accept: { see: 'All done' } }),
      );
    }
    site.requests.length = 0;
    await taskrun(['.', '--screenshots', 'off', '--workers', '4'], {
      cwd,
      env: visit === 'planned' ? model.env : {},
    });
    clicks[visit] = site.requests.flatMap(({ method, url }) => (method === 'POST' ? url.slice(6) : []));
  }
});

test.each(Object.keys(CASES).map((name, index) => [name, index]))(
  '%s leads to the right button only',
  (_, index) => {
    const made = VISITS.map((visit) => clicks[visit].filter((click) => click.startsWith(`${index}-`)));
    expect(made).toEqual([[`${index}-0`], [`${index}-0`], []]);
  },
);

test('no word of a secret beside the value is locked', async () => {
  const site = await serve({
    '/': '<ul><li><span>Cyd Moss k7f3a9c2e81b4d6f-x91q</span> <a href="/done">Go</a></ul>',
    '/done': 'All done',
  });
  const goal = task(
    `url: ${site.url}\nsecrets: [KEY]\nvars: { a: Cyd Moss }\ngoal: Revoke \${vars.a}\naccept: { see: All done }`,
  );
  const model = await planner([plans([['click', 'Go']])]);
  expect((await goal.run({ ...model.env, KEY: 'k7f3a9c2e81b4d6f-x91q' })).code).toBe(0);
  expect(goal.lock()).not.toContain('k7f3');
});

test("a column's header is checked after the row's cells, and no word of a secret in it is locked", async () => {
  const site = await serve({
    '/': `<table><tr><th>State<th>User<th>Team of annlee84@corp.example<tr><td>Waiting for review<td>Cyd Moss<td>Apollo<td><a href="/done">Go</a></table>`,
    '/done': 'All done',
  });
  const vars = { a: 'Waiting for review', b: 'Cyd Moss', c: 'Apollo' };
  const goal = task(
    `url: ${site.url}\nsecrets: [KEY]\nvars: ${JSON.stringify(vars)}\ngoal: Revoke \${vars.a} \${vars.b} \${vars.c}\naccept: { see: All done }`,
  );
  const model = await planner([plans([['click', 'Go']])]);
  expect((await goal.run({ ...model.env, KEY: 'annlee84@corp.example' })).code).toBe(0);
  expect(goal.lock()).not.toContain('annlee');
  expect(goal.lock()).toMatch(/vars\.b.*State/);
});

test.each([
  ['without its year', ['Thu 4 Mar'], ['Fri 5 Mar']],
  ['without its year, as the next row has,', ['Thu 4 Mar'], ['Thu 4 Mar']],
  ['in both orders', ['04/03/2027', '03/04/2027'], ['05/03/2027', '20/04/2027']],
])('a row that has the date %s is chosen on each run', async (_, own, other) => {
  const go = '<a href="/done">Go</a>';
  const site = await serve({ '/': table([CYD.a, ...own, go], [BOB.a, ...other, go]), '/done': 'All done' });
  const goal = task(
    `url: ${site.url}\nvars: { day: 2027-03-04 }\ngoal: Cancel the stay of Cyd Moss from \${vars.day}\naccept: { see: All done }`,
  );
  expect((await goal.run((await planner([plans([['click', 'Go']])])).env)).code).toBe(0);
  expect(goal.lock()).toContain('each run');
});

test.each([
  ['shown beside it', '<p>Status: Open</p>', []],
  ['typed after it', '<input aria-label="Status">', [['fill', 'Status', 'Open']]],
])('a button that has the name of a value %s is not replaced by another', async (_, more, later) => {
  const act = (name: string) =>
    `<button onclick="fetch('/${name}', { method: 'POST' }).then(() => out.append('All done'))">${name}</button>`;
  const site = await serve({
    '/': `<div><h2>Ticket</h2>${more}${act('Open')} ${act('Delete')}</div><p id="out"></p>`,
    '/Open': '',
    '/Delete': '',
  });
  const goal = task(
    `url: ${site.url}\nvars: { a: Open }\ngoal: Show the ticket with status \${vars.a}\naccept: { see: All done }`,
  );
  expect((await goal.run((await planner([plans([['click', 'Open'], ...later])])).env)).code).toBe(0);
  expect((await taskrun(['.', '--var', 'a=Delete'], { cwd: goal.cwd })).code).not.toBe(0);
  expect(site.requests.map(({ path }) => path)).not.toContain('/Delete');
});
