import { expect, test } from 'vitest';
import { field } from '../../src/checks/field.js';
import { that } from '../../src/checks/that.js';
import { Scope } from '../../src/core/values/scope.js';

const scope = Scope.forTask({ id: 't', secrets: {}, today: '2026-03-04' }, { least: '2', none: '' });
const DATA = {
  text: '  Héllo  👨‍👩‍👧 ',
  long: 'é👍🏽'.normalize('NFD').repeat(5000),
  blank: ' ',
  price: 1.1,
  due: '2026-03-05',
  none: [],
  tags: ['a', 'b', 'a '],
  items: [
    { name: 'Tea', price: 5, 'No.': '1', note: null },
    { name: 'Pot', price: 0, 'No.': '2', note: 'x' },
  ],
};
for (const [name, value] of Object.entries(DATA)) scope.save(name, value);

test.each([
  { field: 'text' },
  {
    field: 'text',
    minLength: '7',
    maxLength: '7',
    contains: ['llo 👨‍👩‍👧'],
    notContains: ['busy'],
    matches: '^H',
  },
  { field: 'long', minLength: '10000', maxLength: '10000' },
  { field: 'price', equals: '1.10', min: '1', max: '1.1' },
  { field: 'due', min: '${today+1d}', max: '2026-12-31' },
  { field: 'blank', equals: '' },
  { field: 'none', count: '0' },
  { field: 'none', minCount: '0', maxCount: '3' },
  { field: 'items', minCount: '${vars.least}', unique: ['name'], required: ['price', 'No.'], minFields: '3' },
  { field: 'items', contains: [{ name: 'Pot', price: '0' }] },
  { field: 'items[-1].name', equals: 'Pot' },
  { field: 'items[*].price', max: '5', unique: true, count: '2' },
  { field: 'tags', equals: ['a', 'b', 'a'], schema: { type: 'array', items: { type: 'string' } } },
])('holds: %j', async (args) => {
  expect(await field.observe(args, { scope })).toMatchObject({ holds: true });
});

test.each([
  [{ field: 'nope' }, 'no such field'],
  [{ field: 'text.length', min: '1' }, 'no such field'],
  [{ field: 'blank' }, '""'],
  [{ field: 'blank', notContains: ['busy'] }, '""'],
  [{ field: 'blank', equals: '${vars.none}' }, '""'],
  [{ field: 'none', unique: true }, '[]'],
  [{ field: 'none', required: ['name'], maxCount: '5' }, '[]'],
  [{ field: 'none[*].price', min: '0' }, 'nothing at none[*].price'],
  [{ field: 'items[*].note', minLength: '1' }, 'nothing at items[0].note'],
  [{ field: 'items[*].price', min: '1' }, '0 at items[1].price'],
  [{ field: 'items', required: ['note'] }, 'no note in item 0'],
  [{ field: 'items', unique: ['url'] }, 'no url in item 0'],
  [{ field: 'tags', unique: true }, 'in items 0 and 2'],
  [{ field: 'tags', minLength: '1' }, 'wrong type'],
  [{ field: 'text', minCount: '1' }, 'wrong type'],
  [{ field: 'text', min: '1' }, 'as: number'],
  [{ field: 'text', notContains: ['HÉLLO'] }, 'Héllo'],
  [{ field: 'price', schema: { type: 'integer' } }, 'where the schema wants the type "integer"'],
  [{ field: 'items', schema: { items: { required: ['sku'] } } }, 'at [0], which has no sku'],
  [{ field: 'text', schema: { type: 'number' } }, 'extract it with "as: number"'],
])('fails: %j', async (args, actual) => {
  expect(await field.observe(args, { scope })).toMatchObject({
    holds: false,
    actual: expect.stringContaining(actual),
  });
});

test.each([
  ['$count(items) = $number($vars.least) and due > $today', true, 'true'],
  ['$sum(items.price) > 5', false, 'false, from 5 > 5'],
  ['items', false, 'Tea'],
  ['nope > 1', false, 'nothing'],
])('that: %s', async (expression, holds, actual) => {
  expect(await that.observe({ that: expression }, { scope })).toMatchObject({
    holds,
    actual: expect.stringContaining(actual),
  });
});

test('a part that is there in another case fails, and says so', async () => {
  const observed = await field.observe({ field: 'text', contains: ['HÉLLO'] }, { scope });
  expect(observed).toMatchObject({ holds: false, expected: expect.stringContaining('another case') });
});

test('runaway patterns and expressions are stopped', async () => {
  scope.save('bait', `${'a'.repeat(60)}!`);
  await expect(field.observe({ field: 'bait', matches: '^(a+)+$' }, { scope })).rejects.toThrow(
    'was stopped',
  );
  await expect(field.observe({ field: 'bait', schema: { pattern: '^(a+)+$' } }, { scope })).rejects.toThrow(
    'was stopped',
  );
  await expect(that.observe({ that: '$contains(bait, /^(a+)+$/)' }, { scope })).rejects.toThrow(
    'was stopped',
  );
  await expect(that.observe({ that: '($f := function() { $f() }; $f())' }, { scope })).rejects.toThrow(
    'could not be evaluated',
  );
});
