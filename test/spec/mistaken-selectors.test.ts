import { expect, test } from 'vitest';
import { onlyProblemOf, specOf, withSteps } from './load.js';

const extracting = (field: string) => withSteps(`- extract: { found: ${field} }`);
const each = (target: string) =>
  extracting(`{ each: ${target}, optional: true, fields: { name: { as: text } } }`);
const hint = (selector: string) => `write { css: ${JSON.stringify(selector)} }`;

test.each([
  'dl.function > dt',
  'li',
  'article.post',
  'tbody tr',
  'ul > li',
  'h2, h3',
  'tr[data-id]',
  'li:not(.ad)',
  'app-list .row',
])('each: %s is refused, and its selector is not', async (selector) => {
  const written = JSON.stringify(selector);
  expect(await onlyProblemOf(each(written))).toContain(hint(selector));
  expect((await specOf(each(`{ css: ${written} }`))).steps).toHaveLength(1);
});

test.each([
  ['a value', extracting('{ from: span.price, optional: true }'), 'span.price'],
  ["an item's field", extracting('{ each: .row, fields: { name: h2 } }'), 'h2'],
  ['a next', extracting('{ each: .row, next: a.next, fields: { name: .name } }'), 'a.next'],
  ['a later entry', each('[.row, li.row]'), 'li.row'],
  ['a container', each('{ css: li, within: ul.results }'), 'ul.results'],
  ['an absence', withSteps('- expect: { element: div.alert > p, visible: false }'), 'div.alert > p'],
])('%s is refused too', async (_, spec, selector) => {
  expect(await onlyProblemOf(spec)).toContain(hint(selector));
});

test.each([
  'Home > Teas',
  'address',
  'e-mail',
  'example.com',
  'select all',
  'Table',
  'a ${vars.x} table',
  'title:',
])('%s is words', async (words) => {
  const spec = `vars: { x: 1 }\n${extracting(JSON.stringify(words))}`;
  expect((await specOf(spec)).steps).toHaveLength(1);
});

test('what may be a name can be clicked', async () => {
  expect((await specOf(withSteps('- click: table.csv', '- click: a > b'))).steps).toHaveLength(2);
});

test('"next" and "max" need a list', async () => {
  expect(await onlyProblemOf(extracting('{ from: .total, max: 3 }'))).toContain('go with a list');
});
