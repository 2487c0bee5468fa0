// A select may be a menu of commands: it acts on a choice, and goes back to its prompt.

import { collapseSpaces } from '../../core/text.js';
import { nextFrame } from '../activity/frames.js';
import { labelsOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, encloses, parentOf, selectAll } from '../dom/tree.js';
import { ownText } from './opened.js';
import { PageChanges } from './page-changes.js';

export interface CommandEffect {
  /** Its value would be sent with a form, so it is meant to keep it. */
  isFormField: boolean;
  /** The address changed, or rows were removed or moved. A refusal only adds words. */
  hasMoved: boolean;
  /** The lines that the page wrote at once. */
  lines: string[];
  /** The select's labels, and the text that those lines replaced. */
  earlier: string[];
  hasAlert: boolean;
}

interface Row {
  text: string;
  /** Which of the page's lists it is in. */
  list: number;
}

const LISTS = 'ul, ol, table, [role=list], [role=grid], [role=table]';
const ROWS = 'li, tr, article, [role=listitem], [role=row]';
const NOTICES = '[aria-live], [role=status], [role=alert], [role=log]';

let last: { select: HTMLSelectElement; url: string; rows?: Row[]; changes?: PageChanges } | undefined;

const isFormField = (select: HTMLSelectElement) =>
  select.required || (select.form !== null && select.name !== '');

function showsPrompt({ selectedIndex, options: [first, ...others] }: HTMLSelectElement): boolean {
  if (!first || selectedIndex > 0) return false;
  const lacksValue = !first.hasAttribute('value') && others.every((each) => each.hasAttribute('value'));
  return first.value === '' || first.disabled || lacksValue || /^[-–—]|(…|\.{3}|:)$/.test(first.label);
}

function rowsShown(): Row[] {
  const lists = new Map(selectAll(document, LISTS).map((list, index) => [list, index]));
  return selectAll(document, ROWS)
    .filter((row) => row.checkVisibility() && !row.closest(NOTICES))
    .map((row) => ({ text: row.textContent ?? '', list: lists.get(row.closest(LISTS) ?? row) ?? -1 }));
}

/** A new row may be a complaint, and a new list moves the numbers of the others. */
function haveMoved(before: Row[], now: Row[]): boolean {
  const texts = new Set(before.map(({ text }) => text));
  const isKnown = now.every(({ text }) => texts.has(text));
  return isKnown && now.length <= before.length && JSON.stringify(before) !== JSON.stringify(now);
}

/** Only the frame that follows the choice is watched, so that a clock on the page is no effect. */
async function noteChanges(): Promise<void> {
  if (!last) return;
  const changes = new PageChanges(last.select);
  Object.assign(last, { changes, rows: isFormField(last.select) ? undefined : rowsShown() });
  await nextFrame();
  changes.stop();
}

export function watchCommand(select: Element): void {
  last =
    select instanceof HTMLSelectElement && showsPrompt(select) ? { select, url: location.href } : undefined;
  if (last) window.addEventListener('input', noteChanges, { capture: true, once: true });
}

/** Undefined unless the select showed its prompt before the choice, and shows it again. */
export function commandEffect(): CommandEffect | undefined {
  if (!last || !showsPrompt(last.select)) return undefined;
  const { select, url, rows, changes } = last;
  const touched = changes?.touched().filter((each) => !each.contains(select) && !select.contains(each)) ?? [];
  // A word that is filled into a new sentence is read with that sentence.
  const isInSentence = (element: Element, parent = parentOf(element)) =>
    !!parent && ownText(parent) !== '' && touched.some((each) => encloses(each, parent));
  const lines = touched
    .filter((each) => !isInSentence(each))
    .flatMap((each) => visibleText(each).split('\n'));
  return {
    isFormField: isFormField(select),
    hasMoved: location.href !== url || (rows !== undefined && haveMoved(rows, rowsShown())),
    lines: lines.map(collapseSpaces),
    earlier: [...labelsOf(select), ...(changes?.removedTexts() ?? [])].map(collapseSpaces),
    hasAlert: select.ariaInvalid === 'true' || touched.some((each) => closestMatch(each, '[role=alert]')),
  };
}
