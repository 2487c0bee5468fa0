import { formsOf } from '../site/order.js';
import { boxOf } from '../site/pages.js';

/** Gives a control's box from the site's layout, in place of looking at the screenshot. */
export function answerMidscene({ text }) {
  if (text.includes('"isOrderSensitive"')) return { purpose: 'cache', reply: { isOrderSensitive: false } };
  const wanted = /^Find: (.*)/m.exec(text)?.[1];
  const index = Math.max(...formsOf().map((form) => form.findIndex(({ name }) => name === wanted)));
  if (index < 0) throw new Error(`No control is named in this prompt:\n${text}`);
  const { left, top, width, height } = boxOf(index);
  return { purpose: 'find', reply: { bbox: [left, top, left + width, top + height] } };
}
