import { expect, test } from 'vitest';
import { findQuote } from '../../src/model/quote.js';

const find = (quote, text) => findQuote(quote, [{ label: 'the visible page', text }]);

test.each([
  ['order  1042\nis CONFIRMED', 'Hi. Order 1042 is\u00a0confirmed, Ann', 'Order 1042 is\u00a0confirmed'],
  ['"Order 1042 is confirmed."', 'Order 1042 is confirmed and paid', 'Order 1042 is confirmed'],
  ['Ann\'s "big" order - sent', 'x Ann’s “big” order – sent y', 'Ann’s “big” order – sent'],
  ['Total:$42', 'Items 2 Total: $42 Tax 0', 'Total: $42'],
  ['订单号: A1024, 已发货', '您的订单号：Ａ１０２４，已发货。', '订单号：Ａ１０２４，已发货'],
  ['支付成功', '您的订单支付成功了', '支付成功'],
  ['金额 128 元', '合计金额128元整', '金额128元'],
  ['Café is open now', 'The Cafe\u0301 is op\u00aden now!', 'Cafe\u0301 is op\u00aden now'],
  ['Saved', 'Profile\n✓ Saved!\nLog out', 'Saved'],
  ['成功', '状态\n成功', '成功'],
  ['3', '3', '3'],
  ['invoice INV-1', 'invoice INV-10, invoice INV-1 🎉', 'invoice INV-1'],
  ['order was sent', 'Good news—order was sent—thanks', 'order was sent'],
  ['Ann | Admin | Active', 'Name\tRole\tState\nAnn\tAdmin\tActive', 'Ann\tAdmin\tActive'],
  ['"status": "shipped today"', '{"status":"shipped today"}', '"status":"shipped today"'],
])('%j is found in %j', (quote, text, own) => {
  expect(find(quote, text)).toBe(own);
});

test.each([
  ['a changed word', 'Order 1042 was confirmed', 'Order 1042 is confirmed'],
  ['a changed digit', 'Order 1043 is confirmed', 'Order 1042 is confirmed'],
  ['a dropped word', 'The order is ... confirmed', 'The order is not confirmed'],
  ['joined words', 'The result is notable', 'The result is not able'],
  ['joined numbers', 'Seats taken: 12', 'Seats taken: 1 2'],
  ['a made-up decimal', 'Chapter number 1.5 items', 'Chapter number 1. 5 items'],
  ['a flattened power', 'The area is 102', 'The area is 10²'],
  ['the end of a word', 'successful payment', 'Unsuccessful payment'],
  ['the end of a hyphenated word', 'refundable ticket', 'A non-refundable ticket'],
  ['the start of a contraction', 'The order can', 'The order can’t ship'],
  ['the start of a number', 'The total is $12', 'The total is $120'],
  ['the start of a decimal', 'The total is $12.', 'The total is $12.99'],
  ['the start of a full-width number', '合计金额为12', '合计金额为１２．５元'],
  ['the end of a number', '299 items sold', '1,299 items sold'],
  ['a number without its sign', '$40.00 balance', 'You have -$40.00 balance'],
  ['the start of a Chinese number', '库存还有三十', '库存还有三十五件'],
  ['one word of a line', 'Saved', 'Not Saved'],
  ['filler', 'of the', 'Top of the page'],
  ['two Chinese characters of a line', '成功', '支付不成功'],
  ['one letter on its own line', 'x', 'Close\nx\nHelp'],
  ['punctuation', '---', 'a\n---\nb'],
  ['our label', 'the visible page', 'Hello'],
  ['nothing', ' ', 'Hello there'],
])('%s is no quote', (_, quote, text) => {
  expect(find(quote, text)).toBeUndefined();
});

test('a quote cannot run from one piece of evidence into the next', () => {
  const evidence = ['The order is', 'confirmed today'].map((text) => ({ label: 'page', text }));
  expect(findQuote('The order is confirmed today', evidence)).toBeUndefined();
});
