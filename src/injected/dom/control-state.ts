import { collapseSpaces } from '../../core/text.js';
import { isVisible } from '../visibility/visibility.js';
import { editorAround } from '../widgets/editors.js';
import { boxAround, widgetFor } from '../widgets/replaced-field.js';
import {
  CANDIDATES,
  controlOf,
  labelElementsOf,
  NATIVE_TOGGLES,
  namesOf,
  roleOf,
  TOGGLES,
} from './controls.js';
import { visibleText } from './text.js';
import { closest, parentOf, selectAll } from './tree.js';

export interface Option {
  label: string;
  value: string;
  selected: boolean;
  disabled: boolean;
}

const WORDS_FOR_STATE = new Map(
  Object.entries({ true: true, checked: true, on: true, false: false, unchecked: false, off: false }),
);

export function isField(
  element: Element,
): element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement {
  return element.matches('input, textarea, select');
}

export function isPassword(element: Element): boolean {
  return element.matches('input[type=password i], input[autocomplete$=password i]');
}

/** A control's value, or any other element's text. */
export function contentOf(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => collapseSpaces(option.label)).join(', ');
  }
  if (element.matches(NATIVE_TOGGLES)) return String((element as HTMLInputElement).checked);
  return isField(element) ? element.value : visibleText(element);
}

export function optionsOf(element: Element): Option[] | undefined {
  if (!(element instanceof HTMLSelectElement)) return undefined;
  return [...element.options].map((option) => ({
    label: collapseSpaces(option.label),
    value: option.value,
    selected: option.selected,
    disabled: option.matches(':disabled'),
  }));
}

/** Whether a toggle is on; undefined when it does not say. `onSelector` fits a custom one that is on. */
export function toggleState(element: Element, onSelector?: string): boolean | 'mixed' | undefined {
  if (onSelector) {
    const isOn = (each: Element) => each.matches(onSelector);
    const text = visibleText(element);
    const wrapper = closest(element, (ancestor) => isOn(ancestor) || visibleText(ancestor) !== text);
    const isOnWrapper =
      wrapper !== undefined && text !== '' && isOn(wrapper) && visibleText(wrapper) === text;
    return isOn(element) || isOnWrapper || selectAll(element, onSelector).length > 0;
  }
  const toggle = controlOf(element, TOGGLES);
  // A switch that cancels its input's clicks keeps the truth in its ARIA state.
  if (
    toggle instanceof HTMLInputElement &&
    toggle.matches(NATIVE_TOGGLES) &&
    !toggle.matches('[role=switch][aria-checked]')
  ) {
    return toggle.indeterminate ? 'mixed' : toggle.checked;
  }
  const state = ['aria-checked', 'aria-pressed', 'aria-selected']
    .map((name) => toggle.getAttribute(name))
    .find(Boolean);
  if (state) return state === 'mixed' ? state : WORDS_FOR_STATE.get(state);
  // A web component may keep its input to itself, and say no more than `checked`.
  const { checked } = toggle as HTMLInputElement;
  if (toggle.localName.includes('-') && typeof checked === 'boolean') return checked;
  return WORDS_FOR_STATE.get(toggle.getAttribute('data-state') ?? toggle.getAttribute('data-checked') ?? '');
}

/** A code may be typed into one unseen input, and drawn in boxes. */
function boxesDrawnFor(input: Element): Element | undefined {
  const isUnseen =
    input.matches('input[autocomplete=one-time-code]') && input.checkVisibility() && !isVisible(input);
  const box = isUnseen ? parentOf(input) : null;
  return box && isVisible(box) ? box : undefined;
}

/** What a person clicks for a control that is styled away: its label, or the box drawn around it. */
export function standInFor(element: Element): Element | undefined {
  if (!element.matches(`${NATIVE_TOGGLES}, input[type=file i], input[type=range i]`))
    return element instanceof HTMLSelectElement
      ? widgetFor(element)
      : (boxAround(element) ?? editorAround(element) ?? boxesDrawnFor(element));
  const label = labelElementsOf(element).find((each) => each.localName === 'label' && isVisible(each));
  // A slider's input may be clipped by a wrapper of its own, inside the thumb.
  const wrapper = parentOf(element);
  const parent =
    wrapper && element.matches('[type=range i]') && !isVisible(wrapper) ? parentOf(wrapper) : wrapper;
  const isBox =
    parent && element.checkVisibility() && isVisible(parent) && selectAll(parent, 'input').length === 1;
  return label ?? (isBox ? parent : undefined);
}

/** A line for each control that holds something, for a judge who cannot see the page. */
export function controlStates(): string[] {
  const selector = [CANDIDATES.fill, 'select', TOGGLES, '[aria-expanded]', '[aria-selected=true]'].join(', ');
  return selectAll(document, selector)
    .filter((element) => isVisible(element) || standInFor(element))
    .map(
      (element) =>
        `${roleOf(element) ?? 'control'} "${collapseSpaces(namesOf(element)[0] ?? '')}" ${stateOf(element)}`,
    );
}

function stateOf(element: Element): string {
  if (element.matches(TOGGLES)) return toggleState(element) === true ? 'is checked' : 'is not checked';
  if (!element.matches(`${CANDIDATES.fill}, select`)) {
    const expanded = element.getAttribute('aria-expanded');
    return expanded === null ? 'is selected' : expanded === 'true' ? 'is expanded' : 'is collapsed';
  }
  const value = collapseSpaces(contentOf(element));
  return value === '' ? 'is empty' : isPassword(element) ? 'is filled in' : `holds "${value}"`;
}

/** A form that changes a password has more than one such field, or marks it as new. */
export function asksForPassword(): boolean {
  const [only, ...more] = selectAll(document, 'input[type=password i]').filter(isVisible);
  return only !== undefined && more.length === 0 && !only.matches('[autocomplete$=new-password i]');
}
