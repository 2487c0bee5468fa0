import { standInFor } from '../dom/control-state.js';
import { isClickable, namesOf, TOGGLES } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { descendants, encloses } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';

export interface Button {
  ref: Ref;
  kind: 'button' | 'field' | 'ticked';
  names: string[];
  /** For one with no words: what its markup calls it. */
  hints: string;
}

const FIELDS = 'input:not([type=button], [type=submit], [type=image], [type=reset]), textarea, select';

/** A link to another page does not close the popup. */
function leaves(element: Element): boolean {
  const href = element.closest('a')?.getAttribute('href');
  return !!href && !/^(#|javascript:)/i.test(href);
}

function kindOf(element: Element): Button['kind'] | undefined {
  if (element.matches(':disabled, [aria-disabled=true]')) return undefined;
  if (element.matches(TOGGLES)) {
    const isOn = element.matches(':checked, [aria-checked=true], [aria-pressed=true]');
    return isOn && isVisible(standInFor(element) ?? element) ? 'ticked' : undefined;
  }
  if (!isVisible(element)) return undefined;
  if (element.matches(FIELDS)) return 'field';
  // A close icon whose listener is on an ancestor has no other sign that it is clickable.
  const isCross =
    /close|dismiss/i.test(element.getAttribute('class') ?? '') || /^\s*[×✕✖]\s*$/.test(element.textContent);
  return (isClickable(element) || isCross) && !leaves(element) ? 'button' : undefined;
}

export function buttonsIn(layer: Element): Button[] {
  const found = descendants(layer).flatMap((element) => {
    const kind = kindOf(element);
    return kind ? { element, kind } : [];
  });
  const buttons = found.filter(({ kind }) => kind === 'button').map(({ element }) => element);
  const isReal = (element: Element) => element.matches('button, a, [role=button]');
  // A box that listens for its buttons is not one, and neither is the icon in a button.
  const isPart = (element: Element) =>
    !isReal(element) &&
    buttons.some(
      (other) =>
        other !== element && (encloses(element, other) || (isReal(other) && encloses(other, element))),
    );
  return found
    .filter(({ element, kind }) => kind !== 'button' || !isPart(element))
    .map(({ element, kind }) => ({
      ref: refOf(element),
      kind,
      names: kind === 'field' ? [] : namesOf(element),
      hints: /\p{L}{2}/u.test(visibleText(element))
        ? ''
        : [element, element.parentElement, element.firstElementChild]
            .flatMap((each) => (each && each !== layer ? each.getAttribute('class') : null) ?? [])
            .concat(element.id, element.getAttribute('src') ?? '', ...element.getAttributeNames())
            .join(' '),
    }));
}
