// Digits that touch in a page's source may be drawn apart: cents, powers, footnotes and badges.
import { SMALL_DIGIT, toSmallDigits } from '../../core/values/digits.js';
import { isClear } from '../visibility/legibility.js';
import { lineage, parentOf } from './tree.js';

const NUMBER_END = new RegExp(String.raw`(\p{Nd}|${SMALL_DIGIT})([., ]?)$`, 'u');
const NUMBER_START = /^[+−-]?\p{Nd}/u;

const px = (length: string) => Number.parseFloat(length) || 0;

/** How an element in a line stands to the text around it. */
export function shiftOf(
  element: Element,
  style = getComputedStyle(element),
): 'raised' | 'lowered' | undefined {
  const { verticalAlign, fontVariantPosition } = style;
  const way = `${element.localName} ${verticalAlign} ${fontVariantPosition}`;
  if (/\bsup(er)?\b(?!-)/.test(way)) return 'raised';
  if (/\bsub\b(?!-)/.test(way)) return 'lowered';
  if (!style.display.startsWith('inline')) return undefined;
  const moved = style.position === 'relative' ? -px(style.top) : 0;
  const lift = moved + (verticalAlign.endsWith('top') ? Infinity : px(verticalAlign));
  if (Math.abs(lift) < 2 || sizeRatio(element, style) > 0.9) return undefined;
  return lift > 0 ? 'raised' : 'lowered';
}

function sizeRatio(element: Element, style: CSSStyleDeclaration): number {
  return px(style.fontSize) / px(getComputedStyle(parentOf(element) ?? element).fontSize);
}

const roomBeside = (style: CSSStyleDeclaration) =>
  Math.max(px(style.marginLeft) + px(style.paddingLeft), px(style.marginRight) + px(style.paddingRight));

function isBadge(element: Element): boolean {
  const style = getComputedStyle(element);
  const isPainted = !isClear(style.backgroundColor) || px(style.borderLeftWidth) > 0;
  // A search marks the part of a number that it found.
  return isPainted && element.localName !== 'mark' && (style.display !== 'inline' || roomBeside(style) > 0);
}

function looksDifferent(element: Element): boolean {
  const style = getComputedStyle(element);
  return Math.abs(sizeRatio(element, style) - 1) > 0.1 || style.textDecorationLine.includes('line-through');
}

const isSpaced = (element: Element) =>
  element.localName !== 'mark' && roomBeside(getComputedStyle(element)) >= 2;

/** A counter or a code, with a box for each digit, is one number. */
function isOneOfDigitBoxes({ parentElement: row }: Element): boolean {
  if (!row || row.childElementCount < 4 || row.querySelector('a')) return false;
  return row.textContent.trim().length === row.childElementCount;
}

/** A piece of text, and the element that it is directly in. */
export interface Run {
  text: string;
  holder: Element;
}

/**
 * The text of `next`, written so that it does not run into a number that `last` ends with: `10²`, `139 1`.
 * Styles are looked at only where two numbers meet.
 */
export function keptApart(last: Run, next: Run): string {
  const { text } = next;
  if (last.holder === next.holder || !NUMBER_START.test(text)) return text;
  const [, digit, between] = NUMBER_END.exec(last.text.slice(-3)) ?? [];
  if (!digit) return text;
  const [before, after] = [[...lineage(last.holder)], [...lineage(next.holder)]];
  const left = before.filter((each) => !after.includes(each));
  const entered = after.filter((each) => !before.includes(each));
  const [oldShift, shift] = [left, entered].map((side) => side.map((each) => shiftOf(each)).find(Boolean));
  if (shift && (!oldShift || !/\p{Nd}/u.test(digit)) && /^[+−-]?\d+\s*$/.test(text))
    return (oldShift && !between ? ' ' : '') + toSmallDigits(text, shift);

  const crossed = [...left, ...entered].filter((each) => !isOneOfDigitBoxes(each));
  if (between === ' ' || !/^\p{Nd}/u.test(text)) return text;
  // Cents are often smaller than the figure before the point.
  if (between) return entered.some(isBadge) ? ` ${text}` : text;
  const isOtherNumber = shift || oldShift || crossed.some((each) => isBadge(each) || looksDifferent(each));
  // After a space, three digits would read as a group of thousands.
  if (isOtherNumber) return (/^\p{Nd}{3}(?!\p{Nd})/u.test(text) ? '\n' : ' ') + text;
  return crossed.some(isSpaced) ? ` ${text}` : text;
}
