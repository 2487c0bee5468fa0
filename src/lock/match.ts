// Which of a page's elements a fingerprint means. Every test is a veto: no score can outweigh the wrong row.
import type { ElementSnapshot, Fingerprint } from '../core/fingerprint.js';
import { meaningOf } from '../core/names/meaning.js';
import { hasWords, nameKey, quoted } from '../core/text.js';
import { PART, pageKey, readable } from './fingerprint.js';
import {
  isSameControl,
  isSameKind,
  isSameLink,
  isSubset,
  sharedMarks,
  textKey,
  wordsIn,
} from './same-element.js';

/** A fingerprint with the task's values filled in, and the values that the step's target names. */
export interface Wanted {
  print: Fingerprint;
  values: string[];
  /** Whether its row was known by the task's values. */
  isTasksRow: boolean;
}

export interface Choice<S> {
  winner?: S;
  /** Controls that match equally well. */
  tied: S[];
  /** Controls of the same or a like name, and why each is not the one. */
  refused: { snapshot: S; why: string }[];
}

const isRelated = (a: string, b: string) =>
  isSubset(wordsIn(a), wordsIn(b)) || isSubset(wordsIn(b), wordsIn(a));
const isSamePage = ({ page }: Fingerprint, snapshot: ElementSnapshot) =>
  page !== undefined && textKey(page) === textKey(pageKey(snapshot.page));
const hasOwnMark = (print: Fingerprint, snapshot: ElementSnapshot) =>
  sharedMarks(print, snapshot).some((mark) => /^id=|:/.test(mark));

/** The first of the values that is neither in the element nor in its row. */
export function missingValue(values: string[], snapshot: ElementSnapshot): string | undefined {
  const hidden = [...snapshot.values, ...snapshot.marks].map(readable);
  return values.find((value) => {
    // A short number may be any cell's.
    const texts = [
      ...snapshot.names,
      ...hidden,
      ...(/^\d\d?$/.test(value)
        ? []
        : [...snapshot.around, snapshot.around.join(' '), ...snapshot.headings.slice(0, 1)]),
    ];
    return !texts.some((text) => hasWords(textKey(text), textKey(value)));
  });
}

/** Why the element belongs to another row, card or dialog. Not even a model may overrule this. */
export function whyOtherRow(
  { print, values, isTasksRow }: Wanted,
  snapshot: ElementSnapshot,
): string | undefined {
  const value = missingValue(values, snapshot);
  if (value !== undefined) return `it does not show ${quoted(value, 40)}`;
  if (Boolean(print.inDialog) !== snapshot.inDialog)
    return snapshot.inDialog ? 'it is in a dialog' : 'it is not in the dialog';
  if (isSameLink(print, snapshot) && !print.href?.startsWith('#')) return undefined;
  const hasOwnId = sharedMarks(print, snapshot).some((mark) => mark.startsWith('id='));
  if (hasOwnId && !isTasksRow && values.length === 0 && !print.inDialog && !snapshot.inRow) return undefined;
  const near = [
    ...snapshot.around,
    ...snapshot.names,
    ...(snapshot.around.length === 0 ? snapshot.headings.slice(0, 1) : []),
  ];
  const isNear = (text: string) =>
    text.startsWith(PART)
      ? near.some((run) => hasWords(run, text.slice(1, -1)))
      : [...near, ...snapshot.headings.slice(0, 1)].some((run) => textKey(run) === textKey(text));
  const row = print.row ?? [];
  const missing = row.find((text) => !isNear(text));
  const isReplaced = (
    snapshot.row.length > 0
      ? snapshot.row
      : snapshot.around.slice(0, /^(field|password|chooser|submit)$/.test(snapshot.kind) ? 0 : 1)
  ).some((run) => !row.some((text) => textKey(text) === textKey(run)));
  return missing !== undefined && (print.hasTwins || snapshot.hasTwins || isReplaced)
    ? `it is not beside ${quoted(missing, 40)}`
    : undefined;
}

/** Why nothing shows which of its old look-alikes the element is. */
export function whyAmbiguous({ print, values }: Wanted, snapshot: ElementSnapshot): string | undefined {
  const isTold =
    !print.hasTwins ||
    print.row ||
    values.length > 0 ||
    isSameLink(print, snapshot) ||
    hasOwnMark(print, snapshot);
  return isTold ? undefined : 'only its position told it from its look-alikes';
}

function otherPlace({ print }: Wanted, snapshot: ElementSnapshot): string | undefined {
  const { href, heading, form = [] } = print;
  if (isSameLink(print, snapshot) && !href?.startsWith('#')) return undefined;
  if (href && snapshot.href && isSamePage(print, snapshot) && !isRelated(href, readable(snapshot.href)))
    return 'it leads elsewhere';
  if (
    form.length > 0 &&
    snapshot.form.length > 0 &&
    !hasOwnMark(print, snapshot) &&
    !form.some((name) => snapshot.form.some((other) => isRelated(name, other)))
  )
    return 'it belongs to another form';
  const [nearest] = snapshot.headings;
  const isUnder =
    heading !== undefined &&
    (isRelated(heading, nearest ?? snapshot.title) ||
      snapshot.headings.some((each) => meaningOf(each) === meaningOf(heading)));
  if (heading && nearest && !isUnder && !hasOwnMark(print, snapshot))
    return `it is under ${quoted(nearest, 40)}, not ${quoted(heading, 40)}`;
  const isSameTitle = print.title !== undefined && textKey(print.title) === textKey(snapshot.title);
  return isSamePage(print, snapshot) ||
    (isSameTitle && (isUnder || !heading)) ||
    (isUnder && sharedMarks(print, snapshot).length > 0) ||
    (print.page === undefined && isUnder)
    ? undefined
    : 'it is on another page';
}

/** Whether what a locked target has found is still what it found when it was locked. */
export function isSameElement(wanted: Wanted, snapshot: ElementSnapshot): boolean {
  const { print } = wanted;
  const isUnnamed = print.names === undefined || (print.names.length === 0 && snapshot.names.length === 0);
  const isSame = isUnnamed ? isSameKind(print.kind, snapshot.kind) : isSameControl(print, snapshot);
  return isSame && !whyOtherRow(wanted, snapshot) && !otherPlace(wanted, snapshot);
}

export function choose<S extends ElementSnapshot>(wanted: Wanted, snapshots: S[]): Choice<S> {
  const { print } = wanted;
  const name = print.names?.[0] ?? '';
  const refused: Choice<S>['refused'] = [];
  let tied = snapshots.filter((snapshot) => {
    const isSame = isSameControl(print, snapshot);
    const isLike = () =>
      sharedMarks(print, snapshot).length > 0 || (name !== '' && isRelated(name, snapshot.names[0] || '\0'));
    if (!isSame && !isLike()) return false;
    const why = isSame
      ? (whyOtherRow(wanted, snapshot) ?? whyAmbiguous(wanted, snapshot) ?? otherPlace(wanted, snapshot))
      : 'it may mean something else';
    if (why) refused.push({ snapshot, why });
    return !why;
  });
  const tieBreakers: ((snapshot: S) => boolean)[] = [
    (snapshot) => isSameLink(print, snapshot),
    (snapshot) => nameKey(snapshot.names[0] ?? '') === nameKey(name),
    (snapshot) => sharedMarks(print, snapshot).length > 0,
    (snapshot) =>
      print.heading !== undefined && textKey(snapshot.headings[0] ?? '') === textKey(print.heading),
  ];
  for (const test of tieBreakers) if (tied.some(test)) tied = tied.filter(test);
  const isOneLink = tied.every(
    ({ href }) => href !== undefined && !href.startsWith('#') && href === tied[0]?.href,
  );
  return tied.length === 1 || isOneLink ? { winner: tied[0], tied: [], refused } : { tied, refused };
}
