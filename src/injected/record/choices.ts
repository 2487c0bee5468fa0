// Turns the clicks and keys that work a home-made drop-down or a calendar into one step.
// It goes by the result: the control must show what was chosen.
import type { RecordedStep } from '../../core/recording.js';
import { nameKey } from '../../core/text.js';
import { contentOf } from '../dom/control-state.js';
import { CANDIDATES } from '../dom/controls.js';
import { encloses, lineage } from '../dom/tree.js';
import { findElement } from '../refs.js';
import { type List, type Offer, readChips, readChoice, readList } from '../widgets/list.js';
import { shownUnder, type Watch } from '../widgets/opened.js';
import { drawnBox, layersOf, shownIn } from '../widgets/replaced-field.js';
import { later, record } from './channel.js';
import { byWords, targetFor } from './targets.js';
import { withoutToolbar } from './toolbar.js';

interface Opener extends Watch {
  /** The step that they become. */
  step: RecordedStep;
  parts: string[];
  value: string;
  hasChosen: boolean;
}

let opener: Opener | undefined;

/** The arrow or the shown value may be pressed, beside the control itself. */
function controlNear(element: Element): Element {
  if (element.matches(`${CANDIDATES.select}, ${CANDIDATES.fill}`)) return element;
  const near = layersOf(element).flatMap((layer) => shownIn(layer, '[role=combobox]').slice(0, 2));
  return near.find((control) => encloses(drawnBox(control), element)) ?? element;
}

function open(element: Element, step: RecordedStep): Opener {
  const control = controlNear(element);
  const words = withoutToolbar(() => byWords(control, 'select'));
  const { target = [], doubt } = control === element ? step : targetFor(control, 'select');
  // A name that holds the present choice is no fallback.
  const markup = target.filter(({ by }) => by === 'css' || by === 'testId');
  const named =
    words && !target[0]?.within ? { target: [words, ...markup], doubt: undefined } : { target, doubt };
  return {
    control,
    boxes: [...lineage(drawnBox(control))],
    before: new Set(shownUnder()),
    step: { id: step.id, at: step.at, verb: 'select', ...named },
    parts: [],
    value: contentOf(control),
    hasChosen: false,
  };
}

/** The options that the control now shows, if one of `picked` is among them. */
function chosenIn(watched: Opener, picked: Offer[], wasMultiple: boolean): string[] | undefined {
  const { texts, input } = readChoice(
    watched,
    picked.map(({ ref }) => ref),
  );
  const shown = [...texts, input].flatMap((text) => [text, ...text.split(', ')]).map(nameKey);
  const offer = picked.find(({ label, title }) =>
    [label, title].some((each) => shown.includes(nameKey(each))),
  );
  if (!offer?.label) return undefined;
  const chips = readChips(watched).map(({ text }) => text);
  if (chips.length > 1) return chips;
  const marked = readList(watched).offers.flatMap(({ label, selected }) => (selected ? label : []));
  return wasMultiple && marked.length > 0 ? marked : [offer.label];
}

function merge(watched: Opener, verb: string, value: string | string[]): true {
  watched.hasChosen = true;
  opener = watched;
  record({ ...watched.step, verb, options: { with: value }, replaces: watched.parts });
  return true;
}

function expectChoice(watched: Opener, picked: Offer[], { isMultiple }: List): void {
  later(() => {
    const [first, ...more] = chosenIn(watched, picked, isMultiple) ?? [];
    if (first !== undefined) return merge(watched, 'select', more.length > 0 ? [first, ...more] : first);
    const { control } = watched;
    const value = contentOf(control);
    // `fill` types a date, or clicks it in the calendar if it is an ISO date.
    const canFill = control.matches('input:read-write') ? /\d/.test(value) : /^\d{4}-\d\d-\d\d$/.test(value);
    const isDate = control.matches('input') && canFill && picked.every(({ label }) => /^\d+$/.test(label));
    return isDate && value !== watched.value && merge(watched, 'fill', value);
  });
}

/** Whether the element came with the last press. */
export function wasRevealed(element: Element): boolean {
  return opener !== undefined && !opener.before.has(element);
}

/** Whether a list is still open after a choice. `select` closes it, so what closes it here is no step. */
export function isLeftOpen(): boolean {
  return opener?.hasChosen === true && readList(opener).offers.some(({ selected }) => selected);
}

/** Before the page gets a press on this element, or the first key in it. */
export function noteUse(element: Element, step: RecordedStep): void {
  const watched = opener;
  const list = watched && readList(watched);
  const isIt = (ref?: string) => {
    const item = ref && findElement(ref);
    return !!item && (encloses(item, element) || encloses(element, item));
  };
  const picked = list?.offers.filter(({ ref }) => isIt(ref)) ?? [];
  const isSearch = isIt(list?.search) && (step.verb === 'fill' || list?.offers.length !== 0);
  const isInPopup =
    watched?.control.matches('input') &&
    !watched.hasChosen &&
    !watched.before.has(element) &&
    !element.matches(CANDIDATES.fill) &&
    list?.offers.some(({ label }) => /^\d\d$/.test(label));
  if (watched && list && (picked.length > 0 || isSearch || isInPopup)) watched.parts.push(step.id);
  if (watched && list && picked.length > 0 && !isSearch) expectChoice(watched, picked, list);
  if (!isSearch && !isInPopup) opener = open(element, step);
}

/** Before the page gets a key that is a step. */
export function noteKey(step: RecordedStep): void {
  const list = opener && readList(opener);
  if (!opener || !list || !/^(Arrow\w+|Enter|Tab|Space|Home|End)$/.test(step.value ?? '')) opener = undefined;
  else if (opener.hasChosen && list.offers.length === 0) opener = undefined;
  else {
    opener.parts.push(step.id);
    // Enter after typing may submit the text as it stands.
    const isChoice = list.offers.some(({ ref }) => findElement(ref)?.matches('[role=option], li'));
    if (isChoice && /^(Enter|Tab|Space)$/.test(step.value ?? '')) expectChoice(opener, list.offers, list);
  }
}

/** A key may open a drop-down that the Tab key has reached. */
export function noteFocus(element: Element, step: RecordedStep): void {
  if (element.matches(CANDIDATES.select) && opener?.control !== element)
    opener = open(element, { ...step, ...targetFor(element, 'select') });
}
