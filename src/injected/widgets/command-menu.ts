// A select may be a menu of commands: it acts on a choice, and goes back to its prompt.

import { collapseSpaces } from '../../core/text.js';
import { nextFrame } from '../activity/activity.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, parentOf } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';

export interface CommandEffect {
  /** Its value would be sent with a form, so it is meant to keep it. */
  isFormField: boolean;
  /** Whether the page changed at once, apart from the select. */
  hasChanged: boolean;
  /** The lines that it wrote then. */
  lines: string[];
  hasAlert: boolean;
}

let last: { select: HTMLSelectElement; changes: MutationRecord[] } | undefined;

function showsPrompt({ selectedIndex, options: [first, ...others] }: HTMLSelectElement): boolean {
  if (!first || selectedIndex > 0) return false;
  const lacksValue = !first.hasAttribute('value') && others.every((each) => each.hasAttribute('value'));
  return first.value === '' || first.disabled || lacksValue || /^[-–—]|(…|\.{3}|:)$/.test(first.label);
}

/** Only the frame that follows the choice is watched, so that a clock on the page is no effect. */
async function noteChanges(): Promise<void> {
  const changes = last?.changes;
  const observer = new MutationObserver((records) => changes?.push(...records.slice(0, 200)));
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  await nextFrame();
  observer.disconnect();
}

export function watchCommand(select: Element): void {
  last = select instanceof HTMLSelectElement && showsPrompt(select) ? { select, changes: [] } : undefined;
  if (last) window.addEventListener('input', noteChanges, { capture: true, once: true });
}

/** Undefined unless the select showed its prompt before the choice, and shows it again. */
export function commandEffect(): CommandEffect | undefined {
  if (!last || !showsPrompt(last.select)) return undefined;
  const { select } = last;
  // A field restyles its wrapper and its label as it is used.
  const wrapper = select.parentElement?.matches(':not(body, form, main)') ? select.parentElement : select;
  const isOwn = ({ target, type }: MutationRecord) =>
    select.contains(target) || (type === 'attributes' && wrapper.contains(target));
  const changes = last.changes.filter((change) => !isOwn(change));
  const touched = changes
    .flatMap(({ type, target, addedNodes }) => (type === 'childList' ? [...addedNodes] : target))
    .flatMap((node) => (node instanceof Element ? node : (parentOf(node) ?? [])))
    .filter((each) => !each.contains(select) && isVisible(each));
  return {
    isFormField: select.required || (select.form !== null && select.name !== ''),
    hasChanged: changes.length > 0,
    lines: [...new Set(touched)].flatMap((each) => visibleText(each).split('\n')).map(collapseSpaces),
    hasAlert: select.ariaInvalid === 'true' || touched.some((each) => closestMatch(each, '[role=alert]')),
  };
}
