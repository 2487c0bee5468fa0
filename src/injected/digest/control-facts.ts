// Describes a control for a model.
import { wordsOf } from '../../core/names/meaning.js';
import { clip, collapseSpaces } from '../../core/text.js';
import { contentOf, isField, isPassword, optionsOf, standInFor, toggleState } from '../dom/control-state.js';
import { CANDIDATES, namesOf, roleOf, TOGGLES } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { encloses, lineage } from '../dom/tree.js';
import { nearestTexts } from '../fingerprint/surroundings.js';
import { isVisible } from '../visibility/visibility.js';
import { guessName, markOf } from './guess-name.js';
import type { Item } from './survey.js';

export interface ControlFacts {
  /** What can be done with it. */
  use: 'fill' | 'select' | 'toggle' | 'click';
  role: string;
  name: string;
  /** False if `name` is empty, or only a guess from a tooltip, an icon or the text beside it. */
  isNamed: boolean;
  /** Its value, options or state, in words. */
  state: string;
  /** The text of the row or card that tells it from controls of the same name. */
  context?: string;
  /** Whether it is one of a list's items or a calendar's days, among which a task may have to choose. */
  inList: boolean;
}

const MOST_OPTIONS = 12;
const MOST_NEAR_TEXTS = 2;
const LONGEST_NEAR_TEXT = 80;
const isErrorClass = (name: string) => /^(\w+[-_]+)?(error|invalid)$/.test(name) && !/^(ng|no)-/.test(name);
const quote = (text: string, length: number) => JSON.stringify(clip(text, length));

function useOf(element: Element): ControlFacts['use'] {
  if (element.matches(TOGGLES)) return 'toggle';
  if (element.matches(CANDIDATES.fill)) return 'fill';
  return element.matches(CANDIDATES.select) ? 'select' : 'click';
}

/** Why the browser or the page refuses a field's value. */
function complaintAbout(field: Element): string | undefined {
  const isMarked =
    field.matches('[aria-invalid=true]') || (isField(field) && [...field.classList].some(isErrorClass));
  if (!isMarked && !field.matches(':user-invalid')) return undefined;
  const tree = field.getRootNode() as Document | ShadowRoot;
  const ids = field.getAttribute('aria-errormessage') ?? field.getAttribute('aria-describedby') ?? '';
  const notes = ids.split(/\s+/).flatMap((id) => tree.getElementById(id) ?? []);
  // A field is often described by its help text as well.
  const errors = notes.filter((note) => note.matches('[role=alert], [id*=error i], [class*=error i]'));
  const said = isMarked
    ? (errors.length > 0 ? errors : notes).filter(isVisible).map(visibleText).join(' ')
    : '';
  const why = collapseSpaces(said || (isField(field) ? field.validationMessage : ''));
  return why ? `invalid: ${quote(why, 160)}` : 'invalid';
}

function stateOf(element: Element, use: ControlFacts['use'], about: string): string[] {
  const flags = [
    element.matches(':disabled, [aria-disabled=true]') && 'disabled',
    element.matches('[aria-expanded=true]') && 'open',
    element.matches('[aria-selected=true], [aria-current]:not([aria-current=false])') && 'current',
    element.matches('[readonly]') && use === 'fill' && 'read-only',
    element.matches(':required, [aria-required=true]') && 'required',
    element.matches('[draggable=true], .ui-draggable') && 'draggable',
    complaintAbout(element),
  ].filter((flag) => typeof flag === 'string');
  if (use === 'click') return flags;
  if (use === 'toggle') return [toggleState(element) === true ? 'on' : 'off', ...flags];

  const value = collapseSpaces(contentOf(element));
  const holds = value === '' ? 'empty' : isPassword(element) ? 'filled' : `= ${quote(value, 60)}`;
  const labels = (optionsOf(element) ?? []).map(({ label }) => label).filter(Boolean);
  const task = about.toLowerCase();
  const mentions = (label: string) =>
    wordsOf(label).filter((word) => task.includes(word)).length / (wordsOf(label).length || 1);
  const ranked =
    labels.length <= MOST_OPTIONS
      ? labels
      : labels
          .map((label) => ({ label, share: mentions(label) }))
          .sort((a, b) => b.share - a.share)
          .map(({ label }) => label);
  const options = ranked.slice(0, MOST_OPTIONS).map((label) => quote(label, 70));
  const more = labels.length > MOST_OPTIONS ? ', …' : '';
  return [holds, ...flags, ...(options.length > 0 ? [`options: ${options.join(', ')}${more}`] : [])];
}

/** The largest box around a control that holds none of its look-alikes. */
function cardOf(element: Element, twins: Element[]): Element | undefined {
  const neighbours = [twins[twins.indexOf(element) - 1], twins[twins.indexOf(element) + 1]];
  return [...lineage(element)].findLast((box) => !neighbours.some((twin) => twin && encloses(box, twin)));
}

/** Where a control with no name of its own stands. */
function surroundingsOf({ element, row }: Item): string | undefined {
  if (!row) {
    const near = nearestTexts(element);
    return near.length <= MOST_NEAR_TEXTS && near.join(' ').length <= LONGEST_NEAR_TEXT
      ? near.join(' ')
      : undefined;
  }
  // The rows of an editable list differ only in what their fields hold.
  const fields = [...row.querySelectorAll(CANDIDATES.fill)].filter(
    (each) => each !== element && !isPassword(each) && isVisible(each),
  );
  return [visibleText(row), ...fields.filter(isField).map(contentOf)].join(' ');
}

function kindOf(element: Element, use: ControlFacts['use']): string {
  const type = element.getAttribute('type') ?? '';
  if (element.localName === 'input' && /^(date|time|password|number|file|email)$/.test(type))
    return `${type} field`;
  const role = use === 'select' ? 'select' : roleOf(element);
  if (role && !/^(generic|presentation|none)$/.test(role)) return role;
  if (element.localName === 'canvas') return 'canvas';
  return element instanceof SVGElement && element.ownerSVGElement ? 'shape' : 'clickable';
}

/** Undefined for a control that cannot be seen. `twins` are those that read the same, itself included. */
export function controlFacts(item: Item, twins: Element[], about: string): ControlFacts | undefined {
  const { element, row, isChrome } = item;
  if (!isVisible(element) && !standInFor(element)) return undefined;
  const use = useOf(element);
  const ownName = collapseSpaces(namesOf(element)[0] ?? '');
  const name = ownName || guessName(element);
  // A guess that is an icon's name says little: "plus" may add anything.
  const mark = ownName || (name && use !== 'click') ? undefined : markOf(element, !name);
  const hint = [!name && 'unnamed', mark && `marked ${quote(mark, 31)}`].filter(Boolean).join(' ');
  const card = twins.length > 1 ? cardOf(element, twins) : undefined;
  const context = ownName ? card && visibleText(card) : surroundingsOf(item);
  return {
    use,
    role: kindOf(element, use),
    name,
    isNamed: ownName !== '',
    state: [hint, ...stateOf(element, use, about)].filter(Boolean).join(', '),
    context: context && collapseSpaces(context) !== name ? collapseSpaces(context) : undefined,
    inList:
      !isChrome &&
      (twins.length > 1 || row !== undefined || element.matches('[role=option], [role=gridcell]')),
  };
}
