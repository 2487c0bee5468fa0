// What kind of typing a field takes.

import { nextTask } from '../activity/message-tasks.js';
import { contentOf, isPassword } from '../dom/control-state.js';
import { areKeysHeard, CANDIDATES, labelsOf, listensForKeys, placeholdersOf } from '../dom/controls.js';
import { closestMatch, focused, selectAll } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { isChoiceGroup } from './choices.js';
import { isCodeEditor } from './editors.js';
import { drawnBox, isOutlined, layersOf, nativeFieldOf } from './replaced-field.js';
import { groupOf, segmentsIn } from './segments.js';
import { setAsPicked } from './slider.js';
import { noteTyping } from './typed-or-set.js';

export interface FieldFacts {
  /**
   * `fixed` takes no typing: it is read-only, or no field at all. `formatted` is a native date, number or colour.
   * `code` is the field through which an editor takes keys. `segments` and `choices` are groups.
   */
  kind:
    | 'line'
    | 'rich'
    | 'formatted'
    | 'dropdown'
    | 'slider'
    | 'frame'
    | 'code'
    | 'segments'
    | 'choices'
    | 'fixed';
  type: string;
  isPassword: boolean;
  /** What it holds now. */
  value: string;
  wantsKeys: boolean;
  /** Something around it listens for keys, and may look at the field only then. */
  areKeysHeard: boolean;
  /** It may bring its number within bounds as it loses the focus. */
  isSpinner: boolean;
  /** Which it is, of two fields that are drawn as one. */
  half?: 'first' | 'second';
  /** It is drawn with an icon or a button, or says that it opens something. */
  mayHavePicker: boolean;
  /** It offers a list as it is typed in. */
  suggests: boolean;
  /** All the boxes, where this is the first of a code that has one for each character. */
  boxes: Ref[];
  /** The date or time that it is one part of. */
  whole?: Ref;
  /** How it says that dates are written, such as `dd/mm/yyyy`. */
  dateFormat?: string;
}

const FEWEST_BOXES = 3;
const DATE_FORMAT = /\b(?:(?:dd|mm|tt|jj|yyyy)[-/. ]){2}(?:yyyy|jjjj|aaaa|yy|dd)\b/;

function isBox(element: Element): boolean {
  if (!(element instanceof HTMLInputElement) || !element.matches(CANDIDATES.fill)) return false;
  const { width, height } = element.getBoundingClientRect();
  return (
    isVisible(element) &&
    (element.maxLength === 1 ||
      (width < 1.5 * height &&
        element.matches('[size="1"], [type=tel i], [autocomplete=one-time-code], [maxlength="6"]')))
  );
}

/** The row of one-character boxes that this is one of. */
export function boxesWith(element: Element): Element[] {
  if (!isBox(element)) return [];
  const groups = layersOf(element)
    .slice(1, 5)
    .map((layer) => selectAll(layer, 'input').filter(isVisible));
  const isLevel = (box: Element) =>
    Math.abs(box.getBoundingClientRect().top - element.getBoundingClientRect().top) < 8;
  const row = groups.map((inputs) => inputs.filter((each) => isBox(each) && isLevel(each))).at(-1) ?? [];
  return row.length >= FEWEST_BOXES ? row : [];
}

/** Text typed here only searches a list: the choice is kept elsewhere, and shown beside the input. */
export function onlySearches(input: Element): boolean {
  if (nativeFieldOf(input)) return true;
  if (!input.matches('[role=combobox]')) return false;
  const box = drawnBox(input);
  const hasPlaceholderBeside =
    placeholdersOf(input).length === 0 &&
    selectAll(box, '[class*=placeholder i], [id*=placeholder i]').length > 0;
  return (
    input.matches(':read-only') ||
    !isVisible(input) ||
    hasPlaceholderBeside ||
    input.getBoundingClientRect().width < 20
  );
}

/** A native slider under a drawn one may keep only the place of the value that is shown. */
function isCustomSlider(element: Element): boolean {
  if (!element.matches('input[type=range i]')) return element.matches('[role=slider]:not(input)');
  return !isVisible(element) || element.ariaValueText !== null;
}

/** It has a spinner's role, or its two buttons. */
function isSpinner(element: Element): boolean {
  if (element.matches('input[role=spinbutton]')) return true;
  if (!element.matches('input:is([type=number i], [inputmode=numeric], [inputmode=decimal])')) return false;
  const boxes = layersOf(element).slice(1, 3);
  return boxes.some(
    (box) => selectAll(box, 'input').length === 1 && selectAll(box, 'button[tabindex="-1"]').length === 2,
  );
}

function kindOf(element: Element): FieldFacts['kind'] {
  if (element.matches('iframe')) return 'frame';
  if (isCustomSlider(element)) return 'slider';
  if (isCodeEditor(element)) return 'code';
  if ((element as HTMLElement).isContentEditable) return 'rich';
  if (!element.matches('input, textarea')) {
    if (element.matches(CANDIDATES.select) || nativeFieldOf(element)) return 'dropdown';
    return segmentsIn(element).length > 0 ? 'segments' : isChoiceGroup(element) ? 'choices' : 'fixed';
  }
  if (onlySearches(element)) return 'dropdown';
  if (element.matches('[readonly]')) return 'fixed';
  return /^(text|textarea|search|tel|url|email|password|number)$/.test((element as HTMLInputElement).type)
    ? 'line'
    : 'formatted';
}

function halfOf(element: Element): FieldFacts['half'] {
  const inputsOf = (layer: Element) => selectAll(layer, 'input').filter(isVisible);
  const box = layersOf(element)
    .slice(1, 3)
    .find((layer) => inputsOf(layer).length > 1);
  if (!box || isOutlined(element) || !isOutlined(box) || inputsOf(box).length !== 2) return undefined;
  const isOneLine = box.getBoundingClientRect().height < 2.5 * element.getBoundingClientRect().height;
  return isOneLine ? (inputsOf(box)[0] === element ? 'first' : 'second') : undefined;
}

function mayHavePicker(element: Element): boolean {
  if (element.matches('input:is([aria-haspopup], [aria-expanded])')) return true;
  const boxes = element.matches('input') ? layersOf(element).slice(1, 3) : [];
  return boxes.some(
    (box) => box.querySelectorAll('input').length <= 2 && box.querySelector('svg, i') !== null,
  );
}

export function factsOf(element: Element): FieldFacts {
  noteTyping(element);
  const boxes = boxesWith(element);
  const whole = element.matches('input[role=spinbutton]') ? groupOf([element]) : undefined;
  const hints = [...placeholdersOf(element), ...labelsOf(element), element.getAttribute('title')];
  return {
    kind: kindOf(element),
    type: element.getAttribute('type')?.toLowerCase() ?? '',
    isPassword: isPassword(element),
    value: contentOf(element),
    suggests: element.matches('input[role=combobox], input[aria-autocomplete=list]'),
    isSpinner: isSpinner(element),
    mayHavePicker: mayHavePicker(element),
    half: halfOf(element),
    wantsKeys: listensForKeys(element),
    areKeysHeard: areKeysHeard(element),
    boxes: boxes[0] === element ? boxes.map(refOf) : [],
    whole: whole && refOf(whole),
    dateFormat: DATE_FORMAT.exec(hints.join(' | ').toLowerCase())?.[0],
  };
}

/** A number past the field's bounds, or a date that is marked as invalid, still shows but is not passed on. */
export function isRefused(element: Element): boolean {
  if (element instanceof HTMLInputElement)
    return element.validity.rangeOverflow || element.validity.rangeUnderflow;
  return [element, ...selectAll(element, '[aria-invalid]')].some((each) => each.ariaInvalid === 'true');
}

/** Makes sure that the next key goes to this field. False if it will not take the focus. */
export function holdFocus(element: Element): boolean {
  if (focused() === element) return true;
  (element as HTMLElement).focus();
  if (element instanceof HTMLInputElement && element.selectionStart !== null)
    element.setSelectionRange(element.value.length, element.value.length);
  return (
    focused() === element ||
    (focused()?.contains(element) === true && (element as HTMLElement).isContentEditable)
  );
}

/** Whether it is a native field that takes input as it stands. */
function isReady(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const isLocked = closestMatch(element, '[aria-disabled=true], [aria-readonly=true]') !== undefined;
  return isField && !isLocked && element.matches(':read-write') && isVisible(element);
}

/** Selects all of a text field that is ready for `text`, so that typing replaces it. */
export function selectIfReady(element: Element, text: string): boolean {
  if (!isReady(element) || (element.type === 'number' && !/^-?\d+(\.\d+)?$/.test(text))) return false;
  element.select();
  element.focus();
  return focused() === element;
}

/** Sets a native date or time field that is ready, as its picker would. False if the value is not in its format. */
export async function pickIfReady(element: Element, value: string): Promise<boolean> {
  if (!isReady(element) || Object.assign(element.cloneNode(), { value }).value !== value) return false;
  element.focus();
  // The page first deals with the field that was left.
  await nextTask();
  setAsPicked(element, value);
  return true;
}

/** What a control has to choose from, as far as it says. `listbox` is a list that is always on show. */
export function offeredBy(element: Element): 'datalist' | 'listbox' | 'list' | 'unknown' {
  if (element.matches('input[list]')) return 'datalist';
  if (element.matches('[role=listbox]:not([aria-haspopup])')) return 'listbox';
  if (element.matches('[aria-haspopup=dialog], [aria-haspopup=grid]')) return 'unknown';
  return element.matches('input:not([role=combobox])') && !nativeFieldOf(element) ? 'unknown' : 'list';
}
