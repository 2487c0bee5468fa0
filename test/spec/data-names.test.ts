import { expect, test } from 'vitest';
import { onlyProblemOf, specOf } from './load.js';

const accepting = (check: string) =>
  `url: /\nextract: { items: .item, total: .total }\naccept:\n  ${check}\n`;

test.each([
  ['field: "itms[*].price"', 'a.yaml:4:10'],
  ['that: $count(itms[price > 1]) = 0', 'a.yaml:4:9'],
  ['that: total > 0 and ($sum(itms.price) = total)', 'a.yaml:4:9'],
])('a field that nothing extracts is refused before the run: %s', async (check, place) => {
  expect(await onlyProblemOf(accepting(check))).toBe(
    `${place} Nothing named \`itms\` has been extracted at this point. Did you mean \`items\`?`,
  );
});

test.each([
  'field: items[0].anything',
  'that: $sum(items[kind = "tea"].(price * quantity)) = total',
  'that: $count($filter(items, function($each) { $each.price > 1 })) > 0',
  'that: items^(price)[0].name = "Tea"',
])('names inside a field are left alone: %s', async (check) => {
  expect((await specOf(accepting(check))).accept).toHaveLength(1);
});
