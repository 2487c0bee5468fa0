import { collapseSpaces } from '../text.js';
import { dateReadings } from './date.js';
import { clockTimeIn } from './date-parts.js';
import { numberReadings } from './number.js';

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

/** Its words without accents, and its numbers without leading zeros. */
const piecesOf = (text: string) =>
  (
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/\p{L}+|\d+/gu) ?? []
  ).map((piece) => piece.replace(/^0+(?=\d)/, ''));

/** Whether more was written around the text, as in `https://` before a host, or after a word's first letters. */
function isCompleted(shown: string, typed: string): boolean {
  const [all, wanted] = [piecesOf(shown), piecesOf(typed)];
  const fits = (piece = '', start = '') => (/\d/.test(start) ? piece === start : piece.startsWith(start));
  return wanted.length > 0 && all.some((_, from) => wanted.every((start, at) => fits(all[from + at], start)));
}

/** Undefined unless `shown` is a date or a time, and `typed` one that it can be compared with. */
function isSameMoment(shown: string, typed: string): boolean | undefined {
  const [shownDates, typedDates] = [dateReadings(shown).flat(), dateReadings(typed).flat()];
  // As people type times: 6pm, 930.
  const withMinutes = typed.replace(
    /^\s*(\d\d?)[.h]?(\d\d)?(?=\s*([ap]\.?m\.?)?\s*$)/i,
    (_, hour, minute = '00') => `${hour}:${minute}`,
  );
  const [shownTime, typedTime] = [clockTimeIn(shown), clockTimeIn(withMinutes)];
  const isSameTime = shownTime && typedTime ? shownTime === typedTime : undefined;
  if (shownDates.length === 0 || typedDates.length === 0)
    return typedDates.length === 0 ? isSameTime : undefined;
  return shownDates.some((date) => typedDates.includes(date)) && (!typedTime || isSameTime === true);
}

/**
 * Whether what a field shows once it is left can be the typed value in the page's own form. Pages do more to a
 * value then than while it is typed. `before` is what the field held at first.
 */
export function mayMeanTyped(shown: string, typed: string, before: string): boolean {
  if (showsTyped(shown, typed)) return true;
  // An empty field may show a mask or a zero.
  if (typed.trim() === '') return shown !== before || !/[\p{L}1-9]/u.test(shown);
  const isSame = typed.length <= 40 ? isSameMoment(shown, typed) : undefined;
  if (isSame !== undefined) return isSame;

  const withoutUnit = (text: string) => text.replace(/^[\p{L}\p{Sc}\s]+|[\p{L}\p{S}\s]+$/gu, '');
  const inBrackets = shown.replace(/^\((.*)\)$/, '-$1');
  const [shownAmounts, typedAmounts] = [amountsIn(withoutUnit(inBrackets)), amountsIn(typed)];
  if (shownAmounts.some((amount) => typedAmounts.includes(amount))) return true;
  const [left, right] = [lettersAndDigits(shown), lettersAndDigits(typed)];
  // A country code takes the place of a phone number's first zero.
  if (/^\s*\+/.test(shown) && /^0\d{7,}$/.test(right) && left.endsWith(right.slice(1))) return true;
  // A card's number or a password may be covered, all but its ends.
  if (/[•●*]{3}/.test(shown))
    return shown.split(/[•●*]+/).every((part) => right.includes(lettersAndDigits(part)));
  if (shown === before || (shownAmounts.length > 0 && typedAmounts.length > 0)) return false;
  return isCompleted(shown, typed);
}
