// A group whose options are all on show: radio buttons, stars, toggle buttons or checkboxes.

import { collapseSpaces } from '../../core/text.js';
import { type Option, standInFor, toggleState } from '../dom/control-state.js';
import { CANDIDATES, namesOf, TOGGLES } from '../dom/controls.js';
import { innermost, selectAll } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { isGreyedOut } from './opened.js';

export interface Toggle extends Option {
  ref: Ref;
  /** Choosing another option turns it off. */
  isRadio: boolean;
}

const RADIOS = 'input[type=radio i], [role=radio]';
const GROUPS = '[role=radiogroup], [role=group], fieldset';

const isShown = (element: Element) => isVisible(element) || standInFor(element) !== undefined;

/** Empty unless the box holds the options of one question, and no other field. */
function togglesIn(box: Element): Element[] {
  const toggles = box.childElementCount > 0 ? innermost(selectAll(box, TOGGLES).filter(isShown)) : [];
  if (toggles.length < 2 || box.matches(CANDIDATES.select)) return [];
  const radios = toggles.filter((each) => each.matches(RADIOS));
  const questions = new Set(
    toggles.map(
      (each) => (each.matches('input[type=radio i]') && each.getAttribute('name')) || each.closest(GROUPS),
    ),
  );
  // Checkboxes that merely stand together may have nothing to do with each other.
  const isOneKind =
    radios.length === toggles.length ||
    (radios.length === 0 && box.contains(toggles[0]?.closest(GROUPS) ?? null));
  const hasField = selectAll(box, `${CANDIDATES.fill}, ${CANDIDATES.select}`).some(isVisible);
  return questions.size === 1 && isOneKind && !hasField ? toggles : [];
}

export const isChoiceGroup = (box: Element) => togglesIn(box).length > 0;

export function choicesIn(box: Element): Toggle[] {
  const toggles = togglesIn(box);
  const labels = toggles.map((each) => collapseSpaces(namesOf(each)[0] ?? ''));
  // Stars all have one name, or none.
  const areNamed = new Set(labels).size > 1;
  const states = toggles.map((each) => toggleState(each) === true);
  return toggles.map((each, index) => {
    const [value, isRadio] = [each.getAttribute('value'), each.matches(RADIOS)];
    const label = areNamed ? (labels[index] ?? '') : value || String(index + 1);
    return {
      ref: refOf(each),
      label,
      value: value || label,
      // The stars up to the chosen one may all be on.
      selected: isRadio ? index === states.lastIndexOf(true) : states[index] === true,
      disabled: isGreyedOut(each),
      isRadio,
    };
  });
}
