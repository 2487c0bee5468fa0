// Links a hidden native field to the widget that the page draws in its place.

import { collapseSpaces } from '../../core/text.js';
import { CANDIDATES, labelElementsOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { encloses, lineage, parentOf, selectAll } from '../dom/tree.js';
import { isVisible, presence } from '../visibility/visibility.js';
import { keyFieldsIn } from './editors.js';

const OPENS_LIST = '[role=combobox], [role=listbox], [aria-haspopup]:not([aria-haspopup=false])';
const TAKES_FOCUS = '[tabindex="0"]';
const EDITORS = 'iframe, [contenteditable]:not([contenteditable=false])';
/** No widget wraps its control in more layers than this. */
const LAYERS = 6;

export const layersOf = (element: Element) => [...lineage(element)].slice(0, LAYERS);

export function shownIn(root: Element, selector: string): Element[] {
  return [...(root.matches(selector) ? [root] : []), ...selectAll(root, selector)].filter(isVisible);
}

function isHiddenField(field: Element): boolean {
  const { width, height } = field.getBoundingClientRect();
  // A transparent select laid over a drawing of one takes the clicks itself.
  const takesClicks =
    getComputedStyle(field).pointerEvents !== 'none' && !field.matches('[hidden], [tabindex="-1"]');
  const state = presence(field);
  return width <= 2 || height <= 2 || state === 'hidden' || (state === 'transparent' && !takesClicks);
}

/** A neighbour that has a name or a label of its own is another question of the form. */
function isAnotherField(widget: Element, field: Element): boolean {
  const own = labelElementsOf(field);
  const isOther = (label: Element) => own.length > 0 && !own.includes(label) && !encloses(widget, label);
  return (
    shownIn(widget, 'label, select, input[name]:not([type=search]), textarea[name]').length > 0 ||
    shownIn(widget, `input, ${OPENS_LIST}, ${EDITORS}`).flatMap(labelElementsOf).some(isOther)
  );
}

function drawsField(widget: Element, field: Element): boolean {
  if (!(field instanceof HTMLSelectElement))
    return (
      shownIn(widget, EDITORS).length === 1 ||
      keyFieldsIn(widget).length === 1 ||
      (field.localName === 'input' && widget.matches('input'))
    );
  const text = collapseSpaces(visibleText(widget));
  const showsChoice = text !== '' && text === collapseSpaces(field.selectedOptions[0]?.label ?? '');
  return (
    showsChoice ||
    (widget === parentOf(field) && widget.matches(TAKES_FOCUS)) ||
    shownIn(widget, OPENS_LIST).length > 0
  );
}

export function widgetFor(field: Element): Element | undefined {
  if (!field.matches(`select, input[type=hidden i], :is(input, textarea):is(${CANDIDATES.fill})`))
    return undefined;
  if (!isHiddenField(field)) return undefined;
  const isWrapper = (each: Element) =>
    each.matches(OPENS_LIST) || (each === parentOf(field) && each.matches(TAKES_FOCUS));
  const around = field.matches('select')
    ? [layersOf(field).slice(1, 3).find(isWrapper), field.nextElementSibling, field.previousElementSibling]
    : [field.nextElementSibling];
  return around.find(
    (each): each is Element =>
      !!each && isVisible(each) && drawsField(each, field) && !isAnotherField(each, field),
  );
}

/** The hidden select that keeps a custom drop-down's value. */
export function nativeFieldOf(control: Element): HTMLSelectElement | undefined {
  const near = layersOf(control).flatMap((each) => [each.previousElementSibling, each.nextElementSibling]);
  return [control, ...control.querySelectorAll('select'), ...near].find((each): each is HTMLSelectElement => {
    const widget = each instanceof HTMLSelectElement && widgetFor(each);
    return !!widget && (each === control || encloses(widget, control));
  });
}

/** The control that a person uses to set this field. All parts of one widget give the same result. */
export function visibleControlFor(field: Element): Element {
  const backing = nativeFieldOf(field);
  const widget = widgetFor(backing ?? field);
  if (!widget) return field;
  return shownIn(widget, backing ? OPENS_LIST : EDITORS)[0] ?? keyFieldsIn(widget)[0] ?? widget;
}

/** The button beside a combobox's input that opens the same list. */
export function listButtonOf(input: Element): Element | undefined {
  const boxes = input.matches('input[role=combobox]') ? layersOf(input).slice(1, 3) : [];
  const box = boxes.findLast((each) => selectAll(each, 'input').filter(isVisible).length === 1);
  return box && shownIn(box, 'button[aria-haspopup=listbox][tabindex="-1"]')[0];
}

export function isOutlined(element: Element): boolean {
  const { borderBottomWidth, boxShadow } = getComputedStyle(element);
  return (
    Number.parseFloat(borderBottomWidth) > 0 ||
    boxShadow !== 'none' ||
    element.querySelector(':scope > fieldset') !== null
  );
}

/** What looks like the field. The input of a drop-down is often a sliver inside it, beside the choice. */
export function drawnBox(control: Element): Element {
  if (!control.matches('input, textarea') && visibleText(control) !== '') return control;
  const labels = labelElementsOf(control).filter((label) => label.matches('label') && isVisible(label));
  // An input that takes no clicks leaves them to what is around it.
  let box = (getComputedStyle(control).pointerEvents === 'none' && parentOf(control)) || control;
  for (const layer of layersOf(control)) {
    const holdsMore = selectAll(layer, `${CANDIDATES.fill}, ${CANDIDATES.select}`).some(
      (each) => each.matches('input, textarea, select') && !encloses(control, each) && isVisible(each),
    );
    if (holdsMore || layer.matches('body, form') || labels.some((label) => encloses(layer, label))) break;
    if (isOutlined(layer) && isVisible(layer)) return layer;
    if (
      layer.getBoundingClientRect().height <= 2 * Math.max(control.getBoundingClientRect().height, 24) &&
      encloses(layer, box)
    )
      box = layer;
  }
  return box;
}

/** The box that stands for a drop-down's input while that cannot be seen. */
export function boxAround(input: Element): Element | undefined {
  const isHiddenInput =
    input.matches('input[role=combobox]') && !isVisible(input) && parentOf(input)?.checkVisibility();
  const box = isHiddenInput ? drawnBox(input) : input;
  return box !== input && isVisible(box) && input.checkVisibility() ? box : undefined;
}
