// A locked `ask` reads a page like the first for free, and leaves one that means something else to the model.
import { expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { serve } from '../support/index.js';
import { depending, says, startStandInModel } from '../support/stand-in-model.js';
import { task } from './support.js';

/** A page, and the right answer on it. */
type Page = [html: string, answer: string | null];
interface Case {
  ask: string;
  first: Page;
  alike: Page;
  changed: Page;
}

const rows = (...all: string[][]) => all.map((cells) => `<tr><td>${cells.join('<td>')}`).join('');

const CASES: Record<string, Case> = {
  headerWithEmptyCorner: byColumn(
    (head, cells) =>
      `<table><tr><td><th>${head.join('<th>')}${rows(['Seats', '5', '9'], ['Fee', ...cells])}</table>`,
  ),
  headerOfPlainCells: byColumn(
    (head, cells) =>
      `<table><thead>${rows(['Item', ...head])}</thead>${rows(['Seats', '5', '9'], ['Fee', ...cells])}</table>`,
  ),
  headerInOwnTable: byColumn(
    (head, cells) =>
      `<div><table><tr><th>Item<th>${head.join('<th>')}</table></div><div><table>${rows(['Seats', '5', '9'], ['Fee', ...cells])}</table></div>`,
  ),
  headerOfGrid: byColumn((head, cells) => {
    const row = (role: string, texts: string[]) =>
      `<div role="row">${texts.map((text) => `<div role="${role}">${text}</div>`).join('')}</div>`;
    return `<div role="grid">${row('columnheader', ['Item', ...head])}${row('gridcell', ['Seats', '5', '9'])}${row('gridcell', ['Fee', ...cells])}</div>`;
  }),
  onlyCardByNumber: onlyCard('the status of order 1041', 'Order 1041', 'Order 1050'),
  onlyCardWithoutSpaces: onlyCard('订单1041的状态', 'Order 1041', 'Order 1050'),
  onlyCardByValue: onlyCard('the status of ${vars.item}', 'Elm Desk', 'Oak Lamp'),
};

function byColumn(page: (head: string[], cells: string[]) => string): Case {
  return {
    ask: 'the fee for Pro',
    first: [page(['Basic', 'Pro'], ['$10', '$20']), '$20'],
    alike: [page(['Basic', 'Pro'], ['$11', '$22']), '$22'],
    changed: [page(['Pro', 'Team'], ['$22', '$50']), '$22'],
  };
}

function onlyCard(ask: string, own: string, other: string): Case {
  const card = (name: string, state: string) =>
    `<div class="card"><b>${name}</b><p>By post</p><span class="badge">${state}</span></div>`;
  return {
    ask,
    first: [card(own, 'Packed'), 'Packed'],
    alike: [card(own, 'Sent'), 'Sent'],
    changed: [card(other, 'Sent'), null],
  };
}

test('a page that means something else is asked about, and one like the first is not', async () => {
  let visit: 'first' | 'alike' | 'changed';
  const cases = Object.entries(CASES);
  const site = await serve({
    '/': () =>
      `Shop${cases.map(([name, each]) => `<section title="${name}"><hr>${each[visit][0]}</section>`).join('')}`,
  });
  const model = await startStandInModel(
    depending(({ prompt }) => {
      const [, each] = cases.find(([name]) => prompt.includes(`[${name}]`));
      // A call that should not be made shows as a missing value.
      return says(JSON.stringify({ value: visit === 'alike' ? null : each[visit][1], picked: false }));
    }),
  );
  afterFile(model.close);
  const fields = cases.map(
    ([name, { ask }]) =>
      `  ${name}: { ask: "${ask} [${name}]", optional: true, from: { css: "[title=${name}]" } }`,
  );
  const spec = task(
    `url: ${site.url}\nvars: { item: Elm Desk }\nlimits: { modelCalls: 100 }\nextract:\n${fields.join('\n')}\naccept: { see: Shop }`,
  );
  for (visit of ['first', 'alike', 'changed'] as const) {
    const { code, said, result } = await spec.run(model.env);
    expect(code, said).toBe(0);
    expect(result.data, visit).toEqual(
      Object.fromEntries(cases.map(([name, each]) => [name, each[visit][1]])),
    );
  }
});
