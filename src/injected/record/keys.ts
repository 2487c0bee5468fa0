// Records the keys that do more than edit a field's text.
import { native } from '../activity/jobs.js';
import { contentOf } from '../dom/control-state.js';
import { CANDIDATES, TOGGLES } from '../dom/controls.js';
import { decideNow, listen, newStep, record } from './channel.js';
import { isLeftOpen, noteFocus, noteKey } from './choices.js';
import { activate } from './pointer.js';
import { beginTyping, editableAt, endTyping, noteEditingKey } from './typing.js';

const NAMED_KEY = /^(Enter|Escape|Tab|Space|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/;
const EDITING_SHORTCUT = /^([acvxyz]|Backspace|Delete|Home|End|Arrow\w+)$/i;
const BUTTONS = 'a[href], button, summary, input:is([type=submit i], [type=button i]), [role=button]';

function chordOf({ ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent, key: string): string {
  const held = [
    (ctrlKey || metaKey) && 'ControlOrMeta',
    altKey && 'Alt',
    shiftKey && key.length > 1 && 'Shift',
  ];
  return [...held, key].filter(Boolean).join('+');
}

function press(chord: string, focus: Element, at = native.now()): void {
  endTyping();
  const step = { ...newStep({ verb: 'press', value: chord, onlyFocuses: chord.endsWith('Tab') }), at };
  noteFocus(focus, step);
  noteKey(record(step));
}

/** In a box of several lines, Enter is a step only if the page takes it for more than a new line. */
function onEnterInBox(event: KeyboardEvent, field: Element): void {
  const [at, before] = [native.now(), field.innerHTML.length + contentOf(field).length];
  beginTyping(field);
  native.setTimeout(() => {
    const hasGrown = field.innerHTML.length + contentOf(field).length > before;
    if (event.defaultPrevented && !hasGrown) press('Enter', field, at);
    else noteEditingKey(field, event);
  });
}

function onKeyInField(event: KeyboardEvent, key: string, field: Element) {
  const hasCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  const isLine = field.matches('input, [role=spinbutton]');
  const { keys } = beginTyping(field);
  if (key === 'Enter' && !isLine && !hasCommand && !event.shiftKey && keys === undefined)
    return onEnterInBox(event, field);
  const movesInList =
    /^Arrow(Up|Down)$/.test(key) && field.matches(`${CANDIDATES.select}, [type=text i], [type=search i]`);
  const isStep = hasCommand
    ? !EDITING_SHORTCUT.test(key)
    : movesInList ||
      key === 'Escape' ||
      (key === 'Enter' && isLine) ||
      (key === 'Tab' && !field.matches('[type^=date i], [type=time i]'));
  if (isStep) press(chordOf(event, key), field);
  else noteEditingKey(field, event);
}

function onKey(event: KeyboardEvent, hit: Element) {
  const key = event.key === ' ' ? 'Space' : event.key;
  if (!event.isTrusted || event.isComposing || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock)$/.test(key))
    return;
  if (key === 'Escape' && isLeftOpen()) return;
  const field = editableAt(hit);
  if (field) return onKeyInField(event, key, field);
  // A native list and a radio group report their new value themselves.
  if (hit.matches('select') || (key.startsWith('Arrow') && hit.matches('[type=radio i]'))) return;
  const isButton = hit.matches(BUTTONS) && !hit.matches(CANDIDATES.select);
  if ((key === 'Space' && hit.matches(TOGGLES)) || (isButton && /^(Enter|Space)$/.test(key)))
    return activate(hit);
  if (/^(Enter|Escape|Tab|Delete)$/.test(key) || hit.matches(CANDIDATES.select)) {
    if (NAMED_KEY.test(key)) press(chordOf(event, key), hit);
    return;
  }
  // Any other key only scrolls, or is a password typed beside its field, unless the page takes it.
  const at = native.now();
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  if (NAMED_KEY.test(key) || (isCommand && /^[!-~]$/.test(key)))
    native.setTimeout(() => event.defaultPrevented && press(chordOf(event, key), hit, at));
}

export function recordKeys(): void {
  listen('keydown', onKey);
  listen('click', (event, hit) => {
    // The arrow keys choose a radio button by a click that no pointer made.
    if (!event.isTrusted || event.detail > 0 || !hit.matches('input[type=radio i]:focus-visible')) return;
    decideNow();
    activate(hit);
  });
}
