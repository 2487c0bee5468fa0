import { expect, test } from 'vitest';
import { dismissButton, kindOf, needsAttention } from '../../src/popups/wording.js';

/** The button that would be clicked in a popup that shows after an action. */
function clicked(text: string, names: string[]) {
  const kind = kindOf(text, '');
  if (kind === 'notice' || needsAttention(`${text} ${names.join(' ')}`, kind, true)) return undefined;
  const buttons = names.map((name) => ({ ref: name, kind: 'button' as const, names: [name], hints: '' }));
  return dismissButton(buttons, kind, text)?.button.ref;
}

test.each([
  ['We use cookies.', ['Accept all', 'Accept only necessary'], 'Accept only necessary'],
  ['We use cookies.', ['I agree', '×', 'Continue without accepting →'], 'Continue without accepting →'],
  ['We use cookies.', ['Accept and close', 'Got it', 'Reject and subscribe'], undefined],
  ['We use cookies. By closing this you consent.', ['Close'], undefined],
  ['我们使用 Cookie', ['同意', '仅必要 Cookie'], '仅必要 Cookie'],
  [
    'Get 10% off. Unsubscribe at any time.',
    ['Yes please', 'No, I like paying more'],
    'No, I like paying more',
  ],
  ['限时优惠', ['立即抢购', '残忍拒绝'], '残忍拒绝'],
  ['Cancel your plan? You lose your discount.', ['Yes', 'No thanks'], undefined],
  ['We couldn’t subscribe you.', ['Close'], undefined],
  ['优惠券已过期', ['关闭'], undefined],
  ['Subscribe to Pro for $9?', ['Confirm', 'Not now'], undefined],
  ['Chocolate cookies were added.', ['Close'], undefined],
  ['Your cart ships with free shipping', ['×', '×', '×'], undefined],
])('%s %j', (text, names, expected) => expect(clicked(text, names)).toBe(expected));
