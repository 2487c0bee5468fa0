import { collapseSpaces } from '../core/text.js';
import { dateReadings } from '../core/values/date.js';
import { numberReadings } from '../core/values/number.js';

const lettersAndDigits = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The values of text that is a number with at most a sign and a unit symbol beside it. */
function amountsIn(text: string): number[] {
  const [, sign, digits = ''] =
    /^\p{Sc}? ?(-?)\p{Sc}? ?([\d.,' ]*\d) ?[\p{Sc}%]?$/u.exec(collapseSpaces(text)) ?? [];
  return numberReadings(digits).map((amount) => (sign ? -amount : amount));
}

/** Whether a field shows what was typed, allowing for the way that pages format numbers, dates and codes. */
export function showsTyped(shown: string, typed: string): boolean {
  if (collapseSpaces(shown) === collapseSpaces(typed)) return true;

  const [shownAmounts, typedAmounts] = [amountsIn(shown), amountsIn(typed)];
  // 12.50 and 1,250 have the same digits.
  if (shownAmounts.length > 0 && typedAmounts.length > 0)
    return shownAmounts.some((each) => typedAmounts.includes(each));

  const [[shownDates = []], [typedDates = []]] = [dateReadings(shown), dateReadings(typed)];
  if (typed.length <= 20 && typedDates.length === 1 && shownDates.some((date) => typedDates.includes(date)))
    return true;

  const [left, right] = [lettersAndDigits(shown), lettersAndDigits(typed)];
  const hasCountryCode = /^\s*\+/.test(shown) && /^\d{7,}$/.test(right) && left.length <= right.length + 3;
  if (right === '' || (left !== right && !(hasCountryCode && left.endsWith(right)))) return false;
  // A mask may add or drop separators, but not what makes an address an address.
  return typed.includes('@') === shown.includes('@');
}
