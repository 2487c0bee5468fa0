// Whether an element is the same control as a fingerprint's, wherever it is.

import type { ElementSnapshot, Fingerprint, Kind } from '../core/fingerprint.js';
import { actionsOf, meaningOf, wordsOf } from '../core/names/meaning.js';
import { vocabulary } from '../core/words/index.js';
import { readable } from './fingerprint.js';

const INTERCHANGEABLE: Kind[][] = [
  ['link', 'button'],
  ['submit', 'button'],
  ['field', 'chooser'],
];
const FIELDS = /^(field|password|chooser|toggle|radio|file)$/;
/** Words in classes and ids that say how a thing looks and not what it does. */
const STYLING =
  /^(.|id|data|testid|name|btn|button|icon|ico|fa[srb]?|bi|mdi|glyphicon|material|icons|svg|js|ng|ui|link|primary|secondary|default|danger|small|sm|xs|md|lg|large|outline|active|scope|binding|pristine|valid|untouched|input|form|control|view)$/;

export const wordsIn = (text: string) => meaningOf(text).split(' ');
export const isSubset = (part: string[], whole: string[]) => part.every((word) => whole.includes(word));
export const textKey = (text: string) => wordsOf(text).join(' ');
const isSameSet = (a: string[], b: string[]) => isSubset(a, b) && isSubset(b, a);
/** `×` and `🗑` are pictures, not names. */
const withWords = (names: string[] = []) =>
  names.filter((name) => /\p{L}{2}|\d|[^\P{L}\p{sc=Latin}]/u.test(name));

export function isSameKind(a: Kind, b: Kind): boolean {
  // Text may become a control, but a heading that reads like a lost control is not that control.
  if (a === 'other' && (b === 'button' || b === 'link')) return true;
  return a === b || INTERCHANGEABLE.some((pair) => pair.includes(a) && pair.includes(b));
}

/** Two fields may share a placeholder, so one side's best name must be among the other's. */
function isSameName({ names = [] }: Fingerprint, snapshot: ElementSnapshot): boolean {
  const [before, now] = [names.map(meaningOf), snapshot.names.map(meaningOf)];
  const isOnlyPicture = withWords(names).length === 0 || withWords(snapshot.names).length === 0;
  return (
    before.slice(0, 1).some((name) => now.includes(name)) ||
    (!isOnlyPicture && now.slice(0, 1).some((name) => before.includes(name)))
  );
}

export function isSameLink({ href }: Fingerprint, snapshot: ElementSnapshot): boolean {
  return (
    href !== undefined && snapshot.href !== undefined && textKey(href) === textKey(readable(snapshot.href))
  );
}

export function sharedMarks({ marks = [] }: Fingerprint, snapshot: ElementSnapshot): string[] {
  return marks.filter((mark) => snapshot.marks.some((other) => textKey(other) === textKey(mark)));
}

function hintsOf({ marks = [], classes = [] }: Pick<Fingerprint, 'marks' | 'classes'>): string[] {
  const words = [...marks, ...classes].flatMap((text) => wordsIn(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')));
  return words.filter((word) => !STYLING.test(word));
}

/** For icons: the ids and classes must mean the same. */
function isSameIcon(print: Fingerprint, snapshot: ElementSnapshot): boolean {
  const [before, now] = [withWords(print.names), withWords(snapshot.names)];
  if (print.names === undefined || (before.length > 0 && now.length > 0)) return false;
  const row = (print.row ?? []).flatMap(wordsIn);
  const was = (before[0] ? wordsIn(before[0]) : hintsOf(print)).filter((word) => !row.includes(word));
  const is = (now[0] ? wordsIn(now[0]) : hintsOf(snapshot)).filter((word) => !row.includes(word));
  if (FIELDS.test(print.kind) && sharedMarks(print, snapshot).some((mark) => mark.startsWith('id=')))
    return true;
  if (!isSameSet(actionsOf(was.join(' ')), actionsOf(is.join(' ')))) return false;
  if (sharedMarks(print, snapshot).length > 0) return true;
  return (
    was.length > 0 &&
    is.length > 0 &&
    (isSameSet(was, is) || (actionsOf(was.join(' ')).length > 0 && (isSubset(was, is) || isSubset(is, was))))
  );
}

export function isSameControl(print: Fingerprint, snapshot: ElementSnapshot): boolean {
  if (!isSameKind(print.kind, snapshot.kind)) return false;
  if (isSameName(print, snapshot) || isSameIcon(print, snapshot)) return true;
  const [before = '', now = ''] = [print.names?.[0], snapshot.names[0]];
  const [was, is] = [wordsIn(before), wordsIn(now)];
  const changed = [...was.filter((word) => !is.includes(word)), ...is.filter((word) => !was.includes(word))];
  const isMarked = sharedMarks(print, snapshot).length > 0;
  if (print.names === undefined) return isSameLink(print, snapshot) || (isMarked && FIELDS.test(print.kind));
  if (isSameLink(print, snapshot)) {
    const sharesWord = changed.length < was.length + is.length;
    return isSameSet(actionsOf(before), actionsOf(now)) && (sharesWord || !print.href?.startsWith('#'));
  }
  if (
    FIELDS.test(print.kind) &&
    isMarked &&
    !changed.some((word) => /^\d+$/.test(word) || vocabulary.is('qualifier', word))
  ) {
    if (changed.length < was.length + is.length) return true;
  }
  // "Delete" may become "Delete Ann" in Ann's row.
  const told = [...(print.row ?? []), ...(isMarked && print.heading ? [print.heading] : [])].flatMap(wordsIn);
  return before !== '' && now !== '' && (isSubset(was, is) || isSubset(is, was)) && isSubset(changed, told);
}
