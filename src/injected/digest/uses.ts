// What a step would trigger. The spec's `never` list and the rules for secrets use this.

import { pageVocabulary } from '../../core/words/index.js';
import { isPassword } from '../dom/control-state.js';
import { CANDIDATES, CONTROLS, namesOf } from '../dom/controls.js';
import { closest, closestMatch, focused, selectAll } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';
import { guessName } from './guess-name.js';

const SUBMITS = 'button:not([type=button i], [type=reset i]), input[type=submit i], input[type=image i]';

export interface Use {
  /** The names of the control, and of any that holds it or that it would press in turn. */
  names: string[];
  submitsForm: boolean;
  /** A script may take this for a click on any button, with or without a form. */
  isEnterInField: boolean;
  /** It, or the bar of buttons that it is in, comes next after a field, so Enter in that field may have stood for it. */
  followsField: boolean;
  isLink: boolean;
  field: 'password' | 'line' | 'public';
}

/** A model may know a control by a guessed name, so that name must be able to forbid it. */
function namesOrGuess(element: Element): string[] {
  const names = namesOf(element);
  return names.length > 0 ? names : [guessName(element)].filter(Boolean);
}

function followsField(control: Element): boolean {
  const controls = selectAll(document, CONTROLS);
  const bar = closest(control.parentElement, (each) => each.childElementCount > 1);
  const isBeside = (each: Element) => each.matches('button, [role~=button]') && bar?.contains(each);
  const before = controls
    .slice(0, Math.max(0, controls.indexOf(control)))
    .findLast((each) => !isBeside(each) && isVisible(each));
  return before?.matches(`${CANDIDATES.fill}, ${CANDIDATES.select}`) ?? false;
}

/** With `byEnter`, a field stands for its form's first button, as it does in a browser. */
export function useOf(element: Element, byEnter: boolean): Use {
  const { form } = element as HTMLInputElement;
  const isLine = element.localName === 'input' && !element.matches(SUBMITS);
  const isEnterInField = byEnter && isLine;
  const button = isEnterInField
    ? [...(form?.elements ?? [])].find((each) => each.matches(SUBMITS))
    : undefined;
  const holder = closestMatch(element, CONTROLS);
  const names = [element, holder, button].flatMap((each) => (each ? namesOrGuess(each) : []));
  const isSearch =
    element.matches('[type=search i], [role=searchbox], [role=search] *') ||
    names.some((name) => pageVocabulary.has('search', name));
  return {
    names,
    isLink: holder?.matches('a[href]:not([href^="#"], [href^=javascript])') ?? false,
    isEnterInField,
    followsField: holder !== undefined && followsField(holder),
    submitsForm: isEnterInField || (Boolean(form) && element.matches(SUBMITS)),
    field: isPassword(element) ? 'password' : isLine && !isSearch ? 'line' : 'public',
  };
}

export function useOfFocus(): Use | undefined {
  const element = focused();
  return element && element !== document.body ? useOf(element, true) : undefined;
}
