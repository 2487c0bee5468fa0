// Which of a page's elements a fingerprint means. Every test is a veto: no score can outweigh the wrong row.
import type { Fingerprint, Sketch } from '../core/fingerprint.js';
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
} from './identity.js';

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
  refused: { sketch: S; why: string }[];
}

const isRelated = (a: string, b: string) =>
  isSubset(wordsIn(a), wordsIn(b)) || isSubset(wordsIn(b), wordsIn(a));
const isSamePage = ({ page }: Fingerprint, sketch: Sketch) =>
  page !== undefined && textKey(page) === textKey(pageKey(sketch.page));
const hasOwnMark = (print: Fingerprint, sketch: Sketch) =>
  sharedMarks(print, sketch).some((mark) => /^id=|:/.test(mark));

/** The first of the values that is neither in the element nor in its row. */
export function missingValue(values: string[], sketch: Sketch): string | undefined {
  const hidden = [...sketch.values, ...sketch.marks].map(readable);
  return values.find((value) => {
    // A short number may be any cell's.
    const texts = [
      ...sketch.names,
      ...hidden,
      ...(/^\d\d?$/.test(value)
        ? []
        : [...sketch.around, sketch.around.join(' '), ...sketch.headings.slice(0, 1)]),
    ];
    return !texts.some((text) => hasWords(textKey(text), textKey(value)));
  });
}

/** Why the element belongs to another row, card or dialog. Not even a model may overrule this. */
export function otherRow({ print, values, isTasksRow }: Wanted, sketch: Sketch): string | undefined {
  const value = missingValue(values, sketch);
  if (value !== undefined) return `it does not show ${quoted(value, 40)}`;
  if (Boolean(print.inDialog) !== sketch.inDialog)
    return sketch.inDialog ? 'it is in a dialog' : 'it is not in the dialog';
  if (isSameLink(print, sketch) && !print.href?.startsWith('#')) return undefined;
  const hasOwnId = sharedMarks(print, sketch).some((mark) => mark.startsWith('id='));
  if (hasOwnId && !isTasksRow && values.length === 0 && !print.inDialog && !sketch.inRow) return undefined;
  const near = [
    ...sketch.around,
    ...sketch.names,
    ...(sketch.around.length === 0 ? sketch.headings.slice(0, 1) : []),
  ];
  const isNear = (text: string) =>
    text.startsWith(PART)
      ? near.some((run) => hasWords(run, text.slice(1, -1)))
      : [...near, ...sketch.headings.slice(0, 1)].some((run) => textKey(run) === textKey(text));
  const row = print.row ?? [];
  const missing = row.find((text) => !isNear(text));
  const isReplaced = (
    sketch.row.length > 0
      ? sketch.row
      : sketch.around.slice(0, /^(field|password|chooser|submit)$/.test(sketch.kind) ? 0 : 1)
  ).some((run) => !row.some((text) => textKey(text) === textKey(run)));
  return missing !== undefined && (print.hasTwins || sketch.hasTwins || isReplaced)
    ? `it is not beside ${quoted(missing, 40)}`
    : undefined;
}

/** Why nothing shows which of its old look-alikes the element is. */
export function untold({ print, values }: Wanted, sketch: Sketch): string | undefined {
  const isTold =
    !print.hasTwins ||
    print.row ||
    values.length > 0 ||
    isSameLink(print, sketch) ||
    hasOwnMark(print, sketch);
  return isTold ? undefined : 'only its position told it from its look-alikes';
}

function otherPlace({ print }: Wanted, sketch: Sketch): string | undefined {
  const { href, heading, form = [] } = print;
  if (isSameLink(print, sketch) && !href?.startsWith('#')) return undefined;
  if (href && sketch.href && isSamePage(print, sketch) && !isRelated(href, readable(sketch.href)))
    return 'it leads elsewhere';
  if (
    form.length > 0 &&
    sketch.form.length > 0 &&
    !hasOwnMark(print, sketch) &&
    !form.some((name) => sketch.form.some((other) => isRelated(name, other)))
  )
    return 'it belongs to another form';
  const [nearest] = sketch.headings;
  const isUnder =
    heading !== undefined &&
    (isRelated(heading, nearest ?? sketch.title) ||
      sketch.headings.some((each) => meaningOf(each) === meaningOf(heading)));
  if (heading && nearest && !isUnder && !hasOwnMark(print, sketch))
    return `it is under ${quoted(nearest, 40)}, not ${quoted(heading, 40)}`;
  const isSameTitle = print.title !== undefined && textKey(print.title) === textKey(sketch.title);
  return isSamePage(print, sketch) ||
    (isSameTitle && (isUnder || !heading)) ||
    (isUnder && sharedMarks(print, sketch).length > 0) ||
    (print.page === undefined && isUnder)
    ? undefined
    : 'it is on another page';
}

/** Whether what a locked target has found is still what it found when it was locked. */
export function isStill(wanted: Wanted, sketch: Sketch): boolean {
  const { print } = wanted;
  const isUnnamed = print.names === undefined || (print.names.length === 0 && sketch.names.length === 0);
  const isSame = isUnnamed ? isSameKind(print.kind, sketch.kind) : isSameControl(print, sketch);
  return isSame && !otherRow(wanted, sketch) && !otherPlace(wanted, sketch);
}

export function choose<S extends Sketch>(wanted: Wanted, sketches: S[]): Choice<S> {
  const { print } = wanted;
  const name = print.names?.[0] ?? '';
  const refused: Choice<S>['refused'] = [];
  let tied = sketches.filter((sketch) => {
    const isSame = isSameControl(print, sketch);
    const isLike = () =>
      sharedMarks(print, sketch).length > 0 || (name !== '' && isRelated(name, sketch.names[0] || '\0'));
    if (!isSame && !isLike()) return false;
    const why = isSame
      ? (otherRow(wanted, sketch) ?? untold(wanted, sketch) ?? otherPlace(wanted, sketch))
      : 'it may mean something else';
    if (why) refused.push({ sketch, why });
    return !why;
  });
  const tieBreakers: ((sketch: S) => boolean)[] = [
    (sketch) => isSameLink(print, sketch),
    (sketch) => nameKey(sketch.names[0] ?? '') === nameKey(name),
    (sketch) => sharedMarks(print, sketch).length > 0,
    (sketch) => print.heading !== undefined && textKey(sketch.headings[0] ?? '') === textKey(print.heading),
  ];
  for (const test of tieBreakers) if (tied.some(test)) tied = tied.filter(test);
  const isOneLink = tied.every(
    ({ href }) => href !== undefined && !href.startsWith('#') && href === tied[0]?.href,
  );
  return tied.length === 1 || isOneLink ? { winner: tied[0], tied: [], refused } : { tied, refused };
}
