// What the lock keeps of a plan: each case is planned once, and then run with no model.
import { expect, test } from 'vitest';
import { serve } from '../support/index.js';
import { planner, plans, task } from './support.js';

const gets = (site, path) =>
  site.requests
    .filter((each) => each.path === path)
    .map(({ url }) => decodeURIComponent(url).replaceAll('+', ' '));

async function planThenReplay(site, spec, answers, ...flags) {
  const goal = task(`url: ${site.url}\nlimits: { step: 3s }\naccept: { see: All done }\n${spec}`);
  const first = await goal.run((await planner(answers)).env);
  expect(first.code, first.said).toBe(0);
  return { lock: goal.lock(), ...(await goal.run({}, ...flags)) };
}

test('one of two search boxes with the same name, a date in the form of the page, and a completed suggestion', async () => {
  const box = (name) => `<input type="search" aria-label="Search" name="${name}${Math.random()}">`;
  const site = await serve({
    '/': `<div class="top">${box('a')}</div><div class="trip">${box('b')}<input id="day" aria-label="Day"></div>
      <ul role="listbox" id="list"></ul><script>
      document.querySelector('.trip input').oninput = ({ target: { value } }) => {
        list.innerHTML = ['New ' + value, value + ' Central (' + value.length + ' km)'].map((name) => '<li role="option">' + name).join('');
      };
      list.onclick = ({ target }) => { location = '/done?' + target.textContent + ' ' + day.value };</script>`,
    '/done': 'All done',
  });
  const { code, said } = await planThenReplay(
    site,
    'vars: { city: York, day: 2027-03-04 }\ngoal: "Go to ${vars.city} on ${vars.day}"',
    [
      plans(
        [
          ['fill', 'Day', '04.03.2027'],
          ['fill', /^\[2\]/, 'York'],
        ],
        false,
      ),
      plans([['click', /option "York Central/]]),
    ],
    ...['--var', 'city=Berlin', '--var', 'day=2027-11-25'],
  );
  expect(code, said).toBe(0);
  expect(gets(site, '/done')).toEqual([
    '/done?York Central (4 km) 04.03.2027',
    '/done?Berlin Central (6 km) 25.11.2027',
  ]);
});

test('a row that the sentence identifies, behind a link with a live count', async () => {
  const rows = [
    ['Ann Lee', 'Top Gear Ltd'],
    ['Bob Ray', 'Last Stop Cafe'],
    ['Cy Moss', 'Oak Yard'],
  ];
  let unread = 3;
  const site = await serve({
    '/': () => `<ul><li><a href="/list">Inbox (${unread++})</a><li><a href="/other">Inbox settings</a></ul>`,
    '/list': () =>
      `<table>${rows
        .reverse()
        .map(
          ([who, firm], at) => `<tr><td>${who} ${at + unread}<td>${firm}<td><a href="/done?${firm}">Open</a>`,
        )
        .join('')}</table>`,
    '/done': 'All done',
  });
  const { code, said, lock } = await planThenReplay(site, 'goal: Read the letter from top gear', [
    plans([['click', /Inbox \(/]], false),
    plans([['click', /Top Gear/]]),
  ]);
  expect(code, said).toBe(0);
  expect(gets(site, '/done')).toEqual(Array(2).fill('/done?Top Gear Ltd'));
  expect(lock).not.toContain('(3)');
});

test('a word of the sentence that the winning row has by chance does not lock a comparison', async () => {
  const site = await serve({
    '/': '<table><tr><td>A-1<td>90<td>Paid<td><a href="/done?1">Open</a><tr><td>A-2<td>70<td>Due<td><a href="/done?2">Open</a></table>',
    '/done': 'All done',
  });
  const { result } = await planThenReplay(site, 'goal: Open the largest bill to mark it Paid', [
    plans([['click', /90/]]),
  ]);
  expect(result.error.code).toBe('MODEL_MISSING');
});

test('a step that failed but took effect stays in the plan, and a form that the browser held back does not', async () => {
  const site = await serve({
    '/': `<form method="post" action="/done"><input name="code" aria-label="Code" maxlength="9" oninput="value = value.replace(/x/g, '')">
      <input name="name" aria-label="Name" required><button>Send</button></form>`,
    '/done': 'All done',
  });
  const model = await planner([
    plans([['fill', 'Code', 'axb']], false),
    plans([['click', 'Send']], false),
    plans([
      ['fill', 'Name', 'Ann'],
      ['click', 'Send'],
    ]),
  ]);
  const goal = task(
    `{ url: "${site.url}", goal: Send the code axb for Ann, accept: { see: All done }, limits: { step: 2s } }`,
  );
  const first = await goal.run(model.env);
  expect(first.code, first.said).toBe(0);
  expect(model.prompts('plan')[2]).toContain('The field "Name" is not valid. Please fill');
  expect(Object.values(JSON.parse(goal.lock()).plans)[0].plans).toMatchObject([
    { steps: [{ with: 'axb' }, { with: 'Ann' }, { do: 'click' }], writes: 1 },
  ]);
  // Without the first step, this would pass with no code sent.
  expect((await goal.run()).code).toBe(1);
});

test('a healed replay that makes no write fails, though the page says that it is done', async () => {
  let page = `<button onclick="fetch('/save', { method: 'POST' }); out.append('All done')">Save</button><p id="out">`;
  const site = await serve({ '/': () => page, '/save': '{}' });
  const goal = task(
    `{ url: "${site.url}", goal: Keep the draft, accept: { see: All done }, limits: { step: 1s } }`,
  );
  expect((await goal.run((await planner([plans([['click', 'Save']])])).env)).code).toBe(0);
  page = `<a href="#" onclick="out.append('All done')">Preview</a><p id="out">`;
  const { result } = await goal.run((await planner([plans([['click', 'Preview']])])).env);
  expect(result.error.message).toContain('1 step sent a write to the site. Now none did.');
});

test('a plan can double-click and wait', async () => {
  const site = await serve({
    '/': `<button ondblclick="new Worker('/job.js').onmessage = () => out.append('All done')">Report</button><p id="out">`,
    '/job.js': (_request, response) =>
      void response.writeHead(200, { 'content-type': 'text/javascript' }).end('postMessage(1)'),
  });
  const { code, said, result } = await planThenReplay(site, 'goal: Make the report', [
    plans([
      ['double-click', 'Report'],
      ['wait', '', 'All done'],
    ]),
  ]);
  expect(code, said).toBe(0);
  expect(result.steps.filter(({ depth }) => depth === 1).map(({ name }) => name.split(' ')[0])).toEqual([
    'click',
    'wait',
  ]);
});
