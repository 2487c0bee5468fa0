// The page looks right for a moment, or still shows what was there before.
import { after } from '../support/scenarios.js';
import { answer, button, neverAnswers } from './pages.js';
import { pairs } from './pairs.js';

const pair = pairs({ patience: '3s' });
const SAVE = `
  steps: [{ click: Save }]
  accept: { see: Saved }`;
const hopeful = button(
  'Save',
  `out.textContent = 'Saved';
  if (!(await fetch('/save', { method: 'POST' })).ok) out.textContent = 'Could not save';`,
);

pair('a hopeful "Saved" that is taken back', {
  spec: SAVE,
  done: { page: hopeful, routes: { '/save': after(600, '') } },
  looksDone: { page: hopeful, routes: { '/save': after(600, '', 500) } },
  code: 'HTTP_ERROR',
});

pair('a hopeful "Saved" that the site never answers', {
  spec: SAVE,
  done: { page: hopeful, routes: { '/save': '' } },
  looksDone: { page: hopeful, routes: { '/save': neverAnswers } },
  code: 'NOT_SETTLED',
  message: 'POST /save',
});

pair('a "Saved" that is taken back long after the last step', {
  spec: 'steps: [{ click: Save, expect: { see: Saved } }]',
  done: { page: hopeful, routes: { '/save': after(3500, '') } },
  looksDone: { page: hopeful, routes: { '/save': after(3500, '', 500) } },
  code: 'HTTP_ERROR',
  patience: '6s',
});

pair('a "Saved" that is taken back after the next click', {
  spec: SAVE.replace('{ click: Save }', '{ click: Save, timeout: 1s }, { press: Escape }'),
  done: { page: hopeful, routes: { '/save': after(600, '') } },
  looksDone: { page: hopeful, routes: { '/save': neverAnswers } },
  code: 'NOT_SETTLED',
  message: 'POST /save',
});

pair('a "Saved" that is taken back after the last round of a loop', {
  spec: 'steps: [{ forEach: [a], steps: [{ click: Save, expect: { see: Saved }, timeout: 4s }] }]',
  done: { page: hopeful, routes: { '/save': '' } },
  looksDone: { page: hopeful, routes: { '/save': after(2500, '', 500) } },
  code: 'HTTP_ERROR',
});

const briefly = (then: string) => ({
  page: button('Save', `out.textContent = 'Saved'; ${then}`),
  routes: { '/save': after(700, 'no') },
});
for (const [name, takeBack] of Object.entries({
  'with other words': `setTimeout(() => (out.textContent = 'Could not save'), 700)`,
  'on hearing from the site': `await (await fetch('/save', { method: 'POST' })).text(); out.textContent = ''`,
})) {
  pair(`a "Saved" that is taken back ${name}, beside a toast that runs its time`, {
    spec: SAVE,
    done: briefly(`setTimeout(() => (out.textContent = ''), 700)`),
    looksDone: briefly(takeBack),
    code: 'CHECK_FAILED',
  });
}

const adding = (then: string) => ({
  page: `${button('Save', `const row = rows.appendChild(document.createElement('li')); row.append('Saved'); ${then}`)}<ul id="rows"><li>Tea</ul>`,
});
pair('a row that soon leaves is no toast', {
  spec: SAVE,
  done: adding(''),
  looksDone: adding('setTimeout(() => row.remove(), 700)'),
  code: 'CHECK_FAILED',
});

pair("an optional value that is left from a loop's earlier round", {
  spec: `
    steps: [{ forEach: [a, b], steps: [{ goto: "/\${item}" }, { extract: { price: .price }, optional: true }] }]
    accept: { field: price }`,
  done: { routes: { '/a': '<p class="price">5', '/b': '<p class="price">6' } },
  looksDone: { routes: { '/a': '<p class="price">5', '/b': '<p>Sold out' } },
  code: 'CHECK_FAILED',
});

const forgetful = (status: string) =>
  `${button('Save', `out.textContent = 'Saved'; fetch('/save', { method: 'POST' })`)}<p>${status}`;
function draft(keeps: boolean) {
  let status = 'Draft';
  const save = () => {
    if (keeps) status = 'Published';
    return '';
  };
  return { page: () => forgetful(status), routes: { '/save': save } };
}

pair('a "Saved" that does not last a reload', {
  spec: `
    steps: [{ click: Save, expect: { see: Saved } }, reload]
    accept: { see: Published }`,
  done: draft(true),
  looksDone: draft(false),
  code: 'CHECK_FAILED',
});

const pay = (script: string) => ({
  page: button('Pay', script),
  routes: { '/charge': after(500, 'declined'), '/receipt': after(500, 'fine') },
});
const PAY = `
  steps: [{ click: Pay }]
  accept: { notSee: declined }`;

pair('an error that a timer brings', {
  spec: PAY,
  done: pay(`setTimeout(() => (out.textContent = 'Thanks'), 1200)`),
  looksDone: pay(`setTimeout(() => (out.textContent = 'Card declined'), 1200)`),
  code: 'CHECK_FAILED',
});

const chained = (last: string) =>
  pay(`await fetch('/receipt'); await new Promise((go) => setTimeout(go, 200));
  out.textContent = await (await fetch('${last}')).text();`);

pair('an error at the end of a chain of requests', {
  spec: PAY,
  done: chained('/receipt'),
  looksDone: chained('/charge'),
  code: 'CHECK_FAILED',
});

pair('no error, because it never finishes', {
  spec: PAY,
  done: pay(`out.textContent = 'Processing…'; await fetch('/receipt'); out.textContent = 'Thanks'`),
  looksDone: pay(`out.textContent = 'Processing…'`),
  code: 'NOT_SETTLED',
});

const search = (found: string) => ({
  page: `<input aria-label="Search"><ul><li>Green tea</ul><script>
    let timer;
    document.querySelector('input').oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(async () => (document.querySelector('ul').innerHTML = await (await fetch('/find')).text()), 400);
    };</script>`,
  routes: { '/find': after(400, found) },
});

pair('the results of the search before', {
  spec: `
    steps: [{ fill: Search, with: tea }]
    extract: { hits: { from: { css: li }, all: true } }
    accept: { field: "hits[*]", contains: tea }`,
  done: search('<li>Black tea'),
  looksDone: search('<li>Kettle'),
  code: 'CHECK_FAILED',
});

const inTwoParts = (rest) => ({
  page: `<ul><li>Tea<li>Pot</ul><script>
    fetch('/rest').then((r) => r.text()).then((html) => document.querySelector('ul').insertAdjacentHTML('beforeend', html))</script>`,
  routes: { '/rest': rest },
});

pair('a half-loaded list', {
  spec: `
    extract: { items: { from: { css: li }, all: true } }
    accept: { field: items, minCount: 2 }`,
  done: inTwoParts(after(500, '<li>Cup')),
  looksDone: inTwoParts(neverAnswers),
  code: 'NOT_SETTLED',
});

const refilled = (rows) => ({
  page: `${button('Delete', `rows.textContent = ''; const got = await fetch('/rows'); if (got.ok) rows.textContent = await got.text()`)}<p id="rows">INV-7 INV-8`,
  routes: { '/rows': rows },
});

pair('a row that is gone because the list did not load', {
  spec: `
    steps: [{ click: Delete }]
    accept: { notSee: INV-7 }`,
  done: refilled('INV-8'),
  looksDone: refilled(answer(503, '')),
  code: 'CHECK_FAILED',
  message: 'GET /rows was refused with HTTP 503',
});

const notes = (script: string) => ({
  page: `<textarea aria-label="Note"></textarea>${button('Add', script)}<p>Note t0123456789 from an earlier run`,
});

pair("a note that was only typed, beside an earlier run's", {
  spec: `
    steps: [{ fill: Note, with: "Note \${task.id}" }, { click: Add }]
    accept: { see: "Note \${task.id}" }`,
  done: notes(`out.textContent = document.querySelector('textarea').value`),
  looksDone: notes(''),
  code: 'CHECK_FAILED',
});

pair('a field that drops part of what was typed', {
  spec: `
    steps: [{ fill: Account, with: "12345678" }]
    accept: { see: Transfer }`,
  done: { page: '<h1>Transfer</h1><input aria-label="Account" maxlength="8">' },
  looksDone: { page: '<h1>Transfer</h1><input aria-label="Account" maxlength="6">' },
  code: 'ACTION_FAILED',
});
