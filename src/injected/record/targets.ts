// Names an element as a careful author would. Each entry is tried with the code that will find it in a run.
import { bareName, isVolatile } from '../../core/names/meaning.js';
import type { Named } from '../../core/recording.js';
import {
  entryFromText,
  type Intent,
  mistakenSelector,
  type Target,
  type TargetEntry,
} from '../../core/target.js';
import { collapseSpaces, hasWords } from '../../core/text.js';
import {
  CANDIDATES,
  CONTROLS,
  labelElementsOf,
  labelsOf,
  nameOf,
  namesOf,
  roleOf,
  TOGGLES,
} from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, encloses, lineage, selectAll } from '../dom/tree.js';
import { matchEntry } from '../targets/match.js';
import { namesFor } from '../targets/naming.js';
import { drawnBox, visibleControlFor } from '../widgets/replaced-field.js';
import { state } from './channel.js';
import { withoutToolbar } from './toolbar.js';

const LONGEST_NAME = 80;
const CAPTION_LAYERS = 7;
const FIELDS = `${CANDIDATES.fill}, ${CANDIDATES.select}, ${CANDIDATES.upload}, [role=slider]`;

const firstLine = (element: Element) => collapseSpaces(visibleText(element).split('\n')[0] ?? '');

function isLasting(name: string): boolean {
  return name !== '' && name.length <= LONGEST_NAME && (state.typed.includes(name) || !isVolatile(name));
}

/** The nearest text before it that is not its own. */
export function captionOf(element: Element): string {
  const own = firstLine(element);
  const lines = [...lineage(element)]
    .slice(1, CAPTION_LAYERS)
    .map(({ firstElementChild: first, firstChild }) => {
      if (firstChild instanceof Text && firstChild.data.trim()) return collapseSpaces(firstChild.data);
      return first && !encloses(first, element) ? firstLine(first) : '';
    });
  const before = element.previousElementSibling;
  return [before ? firstLine(before) : '', ...lines].find((line) => line !== '' && line !== own) ?? '';
}

/** What a person would call it, best first. */
export function wordsFor(element: Element, intent: Intent): string[] {
  const isAsked = intent === 'select' || element.matches(`${FIELDS}, ${TOGGLES}`);
  const names = isAsked
    ? [...labelsOf(element), captionOf(element), ...namesOf(element)]
    : [visibleText(element), ...namesOf(element)];
  return [...new Set(names.map((name) => collapseSpaces(name).replace(/\s*[:：*]+$/, '')))].filter(isLasting);
}

/** Whether the step would work on this element, or on a part that stands for it. */
export function finds(entry: TargetEntry, element: Element, intent: Intent): boolean {
  const [found, other] = matchEntry(entry, intent).elements;
  if (!found || other) return false;
  if (found === element) return true;
  if (intent === 'select') return encloses(drawnBox(found), element) || encloses(element, found);
  if (intent === 'fill') return found === visibleControlFor(element);
  return encloses(element, found) && closestMatch(found, CONTROLS) === closestMatch(element, CONTROLS);
}

export function byWords(element: Element, intent: Intent): TargetEntry | undefined {
  const role = roleOf(element);
  const entries = wordsFor(element, intent).map((name): TargetEntry => {
    // A count in brackets will be another tomorrow.
    if (role && bareName(name) !== name) return { by: 'role', value: role, has: bareName(name) };
    const entry = entryFromText(name);
    return entry.by === 'words' && !mistakenSelector(entry, 'likely') ? entry : { by: 'text', value: name };
  });
  return entries.find((entry) => finds(entry, element, intent));
}

/** The table row that it is in, and the cell that says which row that is. */
export function rowAround(element: Element): { within: TargetEntry; cell?: Element } | undefined {
  const row = closestMatch(element, 'tr:has(> td), [role=row]:has([role=cell], [role=gridcell])');
  if (!row) return undefined;
  const cells = selectAll(row, 'th, td, [role=rowheader], [role=cell], [role=gridcell]');
  const texts = cells.map(firstLine).filter((text) => /\p{L}|\d{4}/u.test(text));
  const has = [...state.typed.filter((text) => texts.includes(text)), ...texts]
    .filter(isLasting)
    .find((text) => finds({ by: 'role', value: 'row', has: text }, row, 'read'));
  if (has === undefined) return undefined;
  return { within: { by: 'role', value: 'row', has }, cell: cells.find((cell) => firstLine(cell) === has) };
}

/** A row's "Delete" is named with its row even if it is the only one today. */
function inRow(element: Element, intent: Intent): Target {
  const { within } = rowAround(element) ?? {};
  const namesRow = namesOf(element).some((name) => hasWords(name, within?.has ?? ''));
  if (!within || namesRow || labelElementsOf(element).some((label) => visibleText(label))) return [];
  const [role, name, text] = [roleOf(element), nameOf(element), firstLine(element)];
  const entries: (TargetEntry | false)[] = [
    !!role && isLasting(name) && { by: 'role', value: role, name },
    isLasting(text) && { by: 'text', value: text },
    ...labelsOf(element).map((value) => isLasting(value) && { by: 'label' as const, value }),
    !!role && name === '' && { by: 'role', value: role },
  ];
  return entries
    .flatMap((entry) => (entry ? { ...entry, within: [within] } : []))
    .filter((entry) => finds(entry, element, intent))
    .slice(0, 2);
}

export function targetFor(element: Element, intent: Intent): Named {
  return withoutToolbar(() => {
    const rowed = inRow(element, intent);
    if (rowed.length > 0) return { target: rowed };
    const words = byWords(element, intent);
    const { unique, shared } = namesFor(element, intent, state.typed);
    // Markup comes last in `unique`, and is the better fallback: it lasts when the words change.
    const fallback = unique.findLast(({ by, value }) => by !== words?.by || value !== words.value);
    if (words) return { target: fallback && !words.has ? [words, fallback] : [words] };
    if (unique.length > 0) return { target: unique };
    const nth = matchEntry(shared, intent).elements.indexOf(element);
    return nth < 0
      ? { target: [shared], doubt: 'This target did not find the element. Write another.' }
      : { target: [{ ...shared, nth }], doubt: 'Only its position tells this element from others.' };
  });
}
