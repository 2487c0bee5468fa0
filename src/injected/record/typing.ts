// Records what a field holds, not the keys that got it there.
import { isPasswordName } from '../../core/names/password.js';
import type { RecordedStep } from '../../core/recording.js';
import { currentJob, native } from '../activity/jobs.js';
import { contentOf, isPassword } from '../dom/control-state.js';
import { CANDIDATES, NATIVE_TOGGLES } from '../dom/controls.js';
import { closestMatch } from '../dom/tree.js';
import { refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { editorAround } from '../widgets/editors.js';
import { boxesWith } from '../widgets/fields.js';
import { decideNow, listen, newStep, record } from './channel.js';
import { noteUse } from './choices.js';
import { rowAround, targetFor, wordsFor } from './targets.js';

interface Typing {
  element: Element;
  step: RecordedStep;
  value: string;
  hasChanged: boolean;
  /** A code editor's field does not hold its text, so the keys are followed. */
  keys?: string;
}

/** A "show password" button changes the field's type. */
const passwordFields = new WeakSet<Element>();
let typing: Typing | undefined;
let isInInput = false;

const isCodeEditor = (field: Element) => !!editorAround(field) || !!Reflect.get(field, 'editContext');

export function editableAt(hit: Element): Element | undefined {
  const field = isCodeEditor(hit) ? hit : closestMatch(hit, CANDIDATES.fill);
  return field && (boxesWith(field)[0] ?? field);
}

function textIn({ element, keys }: Pick<Typing, 'element' | 'keys'>): string {
  const boxes = boxesWith(element);
  return keys ?? (boxes.length > 0 ? boxes.map(contentOf).join('') : contentOf(element));
}

/** Before the field changes, since its text may become part of its name. */
export function beginTyping(element: Element): Typing {
  if (typing?.element === element) return typing;
  decideNow();
  const isList = element.matches('select');
  const names = wordsFor(element, 'fill');
  const isSecret =
    isPassword(element) ||
    passwordFields.has(element) ||
    (element.matches('input') && names.slice(0, 1).some(isPasswordName));
  const step = newStep({
    verb: isList ? 'select' : 'fill',
    ...targetFor(element, isList ? 'select' : 'fill'),
    ref: refOf(element),
    subject: rowAround(element)?.within.has,
    passwordField: isSecret ? (names[0] ?? '') : undefined,
  });
  const keys = isCodeEditor(element) ? '' : undefined;
  if (keys !== undefined) step.doubt ??= "This is only what was typed. It replaces all of the editor's text.";
  typing = { element, step, keys, value: textIn({ element, keys }), hasChanged: false };
  return typing;
}

/** True if the text was changed. */
export function endTyping(): boolean {
  const hasChanged = typing?.hasChanged === true;
  typing = undefined;
  return hasChanged;
}

function update(current: Typing, isSure = false): void {
  const { element, step } = current;
  const value = textIn(current);
  if (value === current.value && !isSure) return;
  if (!current.hasChanged && !element.matches('select')) noteUse(element, step);
  Object.assign(current, { value, hasChanged: true });
  const labels = element instanceof HTMLSelectElement && element.multiple && [...element.selectedOptions];
  record({ ...step, options: { with: labels ? labels.map(({ label }) => label) : value } });
}

/** Rich editors send no `input`, and write into their field a moment after the key. */
function updateSoon(current: Typing): void {
  if (!current.element.matches('input, textarea'))
    native.setTimeout(() => typing === current && update(current));
}

export function noteEditingKey(element: Element, event: KeyboardEvent) {
  const current = beginTyping(element);
  const { key, ctrlKey, metaKey } = event;
  if (current.keys === undefined) return updateSoon(current);
  if (ctrlKey || metaKey) current.keys = key === 'a' ? '' : current.keys;
  else if (key === 'Backspace') current.keys = current.keys.slice(0, -1);
  else current.keys += key === 'Enter' ? '\n' : [...key].length === 1 ? key : '';
  update(current);
}

/** A password manager sends events by script too, but not in reply to anything that the page does. */
export function isByPerson(event: Event): boolean {
  return event.isTrusted || (!isInInput && !currentJob() && document.readyState === 'complete');
}

export function recordTyping(): void {
  for (const type of ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change'] as const)
    listen(type, ({ isTrusted }) => {
      if (!isTrusted) return;
      isInInput = true;
      native.setTimeout(() => (isInInput = false));
    });
  listen('pointerdown', () => {
    for (const field of document.querySelectorAll('input[type=password i]')) passwordFields.add(field);
  });
  for (const type of ['beforeinput', 'paste', 'cut'] as const)
    listen(type, (event, hit) => {
      const field = event.isTrusted && editableAt(hit);
      if (field) updateSoon(beginTyping(field));
    });
  listen('input', (event, hit) => {
    const field = hit.matches('select') ? hit : editableAt(hit);
    if (!field || hit.matches(NATIVE_TOGGLES) || !isByPerson(event)) return;
    if (!event.isTrusted && !isVisible(field)) return;
    // With no event before it, the value that the field had is not known.
    const isFirst = typing?.element !== field;
    update(beginTyping(field), isFirst);
  });
}
