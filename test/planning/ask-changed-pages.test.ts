// `ask` on a page that has changed since the model read it. The lock must give the right value, or none.
import { expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { serve } from '../support/index.js';
import { depending, says, startStandInModel } from '../support/stand-in-model.js';
import { task } from './support.js';

/** A page, and what the model reads on it. */
type Page = [html: string, answer: string | string[] | null];
interface Case {
  ask: string;
  as?: string;
  first: Page;
  later: Page;
  /** The later page is of the same layout, so it costs no call. */
  isFree?: true;
}

const rows = (...all: string[][]) => all.map((cells) => `<tr><td>${cells.join('<td>')}`).join('');
const table = (body: string) => `<table><thead><tr><th>Name<th>More</thead><tbody>${body}</table>`;
const badge = (state: string) => `<span class="badge ${state.toLowerCase()}">${state}</span>`;
const orders = (...states: string[]) => table(rows(...states.map((each, at) => [`#104${at}`, badge(each)])));
const cards = (...states: string[]) =>
  states.map((each, at) => `<div class="card"><h3>No. 104${at} of May</h3>${badge(each)}</div>`).join('');
const tile = (inner: string) => `<div class="tile">${inner}</div>`;
const PRICE = '<span class="price">$40</span>';
const NAMES = ['Ann Lee', 'Bob Ray', 'Cyd Moss'];

const state = (page: typeof orders): Case => ({
  ask: 'the status of order 1041',
  first: [page('Shipped', 'Pending', 'Shipped'), 'Pending'],
  later: [page('Shipped', 'Shipped', 'Pending'), 'Shipped'],
});
const dated = (first: string, later: string, answer: string | null = null): Case => ({
  ask: 'the delivery date',
  as: 'as: date',
  first: [`<p class="state">${first}</p>`, '4 May 2027'],
  later: [`<p class="state">${later}</p>`, answer],
});
const captioned = (page: (caption: string, amount: string) => string): Case => ({
  ask: 'what is owed',
  first: [page('Amount due', '$99'), '$99'],
  later: [page('Your credit', '$45'), null],
});
const priced = (first: string, later: string): Case => ({
  ask: 'the price',
  first: [first, '$40'],
  later: [later, null],
});
const listed = (first: string, later: string, answer: string[] = []): Case => ({
  ask: 'the names',
  as: 'all: true',
  first: [first, NAMES],
  later: [later, answer],
});
const unread = (box: string, item: (name: string, mark: string) => string, mark = 'class="unread"') => {
  const page = (read: number) =>
    box.replace('*', NAMES.map((name, at) => item(name, at === read ? '' : mark)).join(''));
  return listed(page(-1), page(1), NAMES);
};
const keyed = (first: string, later: string, answer: string | null = null): Case => ({
  ask: 'the price of ${vars.item}',
  first: [table(rows([first, '$200'], ['Ash Stool', '$15'])), '$200'],
  later: [table(rows([later, '$8'], ['Ash Stool', '$15'])), answer],
});
const people = table(rows(...NAMES.map((name) => [name, '$10'])));
const bullets = (names: string[]) => `<ul><li>${names.join('<li>')}</ul>`;

const CASES: Record<string, Case> = {
  rowThatTheQuestionNames: { ...state(orders), isFree: true },
  cardKnownOnlyByItsState: state(cards),
  rowWithOneOfTwoNames: {
    ask: 'the price of the Lamp in Large',
    first: [table(rows(['Lamp', 'Large', '$9'], ['Lamp', 'Small', '$5'])), '$9'],
    later: [table(rows(['Desk', 'Large', '$70'], ['Lamp', 'Small', '$5'])), null],
  },

  messageAcrossCells: listed(people, table('<tr><td colspan="2">No records')),
  totalAcrossCells: listed(people, table(`${rows(['Dee Fox', '$1'])}<tr><td colspan="2">In all`), [
    'Dee Fox',
  ]),
  messageAsOnlyItem: listed(bullets(NAMES), bullets(['Nobody yet'])),
  otherRows: { ...listed(people, table(rows(['Dee Fox', '$1'])), ['Dee Fox']), isFree: true },

  wordBeforeDate: dated('Delivered 4 May 2027', 'Cancelled 9 May 2027'),
  wordAfterDate: dated('4 May 2027', '9 May 2027 (cancelled)'),
  otherMonthDayAndTime: {
    ...dated(
      'Delivered Tuesday, 4 May 2027, 9:30 AM',
      'Delivered Wed, June 9th, 2027, 2:00 PM',
      '2027-06-09',
    ),
    isFree: true,
  },

  captionInCell: captioned((words, sum) => `<table><tr><td>${words}<td><b class="total">${sum}</b></table>`),
  captionInHeading: captioned((words, sum) => tile(`<h3>${words}</h3><p class="sum">${sum}</p><a>Help</a>`)),
  captionAsBareText: captioned((words, sum) => tile(`Today<br>${words} <b class="sum">${sum}</b>`)),
  captionBelow: captioned((words, sum) => tile(`<p class="sum">${sum}</p><p>${words}</p>`)),
  headingOfList: listed(
    `<h2>Members</h2>${bullets(NAMES)}`,
    `<h2>Invite</h2>${bullets(['Dee', 'Eve', 'Fay'])}`,
  ),

  priceInOtherBox: priced(`<main>${PRICE}</main>`, `<main></main><aside>${PRICE}</aside>`),
  priceInSecondBox: priced(tile(`Buy ${PRICE}`), tile('Sold out') + tile(`Buy ${PRICE}`)),

  stateOfRows: unread(
    '<table><tr><th>From<th>About*</table>',
    (name, mark) => `<tr ${mark}><td>${name}<td>Hi`,
  ),
  stateInWrappers: unread('<ul>*</ul>', (name, mark) => `<li><a ${mark}>${name}</a>`),
  stateThatIsAskedFor: listed(
    NAMES.map((name) => `<p class="mail unread">${name}</p>`).join(''),
    NAMES.map((name, at) => `<p class="mail ${at ? 'unread' : ''}">${name}</p>`).join(''),
    NAMES.slice(1),
  ),

  longerNameInSharedCell: keyed(
    '<b>Elm Desk</b> <small>Home</small>',
    '<b>Oak Lamp Shade</b> <small>Spares</small>',
  ),
  longerNameInOneText: keyed('Elm Desk (Home)', 'Mini Oak Lamp (Spares)'),
  nameInOtherPartOfCell: keyed('<b>Elm Desk</b> <small>Home</small>', '<b>Bulb</b> <small>Oak Lamp</small>'),
  otherQuarter: {
    ask: 'the Q1 total',
    first: ['<div><p>Q1 total</p><p class="sum">$99</p></div>', '$99'],
    later: ['<div><p>Q2 total</p><p class="sum">$45</p></div>', null],
  },
  sameNameInSharedCell: {
    ...keyed('<b>Elm Desk</b> <small>Home</small>', '<b>Oak Lamp</b> <small>Lights</small>', '$8'),
    isFree: true,
  },
};

// Each case is a part of one page and a field of one task, since starting a run costs more than all of them.
test('a changed page is asked about, and one of the same layout is not', async () => {
  let visit: 'first' | 'later' = 'first';
  const cases = Object.entries(CASES);
  const site = await serve({
    '/': () =>
      cases.map(([name, each]) => `<section title="${name}"><hr>${each[visit][0]}</section>`).join(''),
  });
  const model = await startStandInModel(
    depending(({ prompt }) => {
      const [, each] = cases.find(([name]) => prompt.includes(`[${name}]`));
      // A call that should not be made shows as a missing value.
      const value = visit === 'later' && each.isFree ? null : each[visit][1];
      return says(JSON.stringify({ value, picked: false }));
    }),
  );
  afterFile(model.close);
  const fields = cases.map(
    ([name, { ask, as = 'as: text' }]) =>
      `  ${name}: { ask: "${ask} [${name}]", ${as}, optional: true, from: { css: "[title=${name}]" } }`,
  );
  const spec = task(
    `url: ${site.url}\nvars: { item: Elm Desk }\nlimits: { modelCalls: 100 }\nextract:\n${fields.join('\n')}\naccept: { see: Ann Lee }`,
  );
  const learned = await spec.run(model.env);
  expect(learned.code, learned.said).toBe(0);

  visit = 'later';
  const { code, said, result } = await spec.run(model.env, '--var', 'item=Oak Lamp');
  expect(code, said).toBe(0);
  expect(result.data).toEqual(Object.fromEntries(cases.map(([name, { later }]) => [name, later[1]])));
});
