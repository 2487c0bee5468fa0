// While a toolbar button is on, a click points at an element, and the page does not get it.
import { collapseSpaces } from '../../core/text.js';
import { contentOf, isField, isPassword } from '../dom/control-state.js';
import { visibleText } from '../dom/text.js';
import { closest } from '../dom/tree.js';
import { decideNow, listen, send, state } from './channel.js';
import { fieldAt, listOf } from './picked-data.js';
import { targetFor } from './targets.js';
import { drawOutline, drawToolbar, MOUSE_EVENTS, withoutToolbar } from './toolbar.js';
import { endTyping } from './typing.js';

let firstItem: Element | undefined;
/** From a press that picks until the next press, so that the page gets no part of the click. */
let isPicking = false;

function pointedAt(hit: Element): Element {
  return closest(hit, (each) => isField(each) || visibleText(each) !== '') ?? hit;
}

function stop(): void {
  [state.mode, firstItem] = [undefined, undefined];
  drawOutline();
  send({ type: 'mode' });
}

function pick(element: Element) {
  decideNow();
  endTyping();
  if (isPassword(element))
    return drawToolbar('A password is never checked or read. Point at something else.');
  if (state.mode === 'field') send({ type: 'field', field: withoutToolbar(() => fieldAt(element)) });
  else if (state.mode === 'check') {
    const field = isField(element) ? targetFor(element, 'read').target : undefined;
    const text = field ? contentOf(element) : collapseSpaces(visibleText(element).split('\n')[0] ?? '');
    send({ type: 'check', text, field });
  } else {
    const field = firstItem && listOf(firstItem, element);
    const hint = firstItem
      ? 'Those were not two items of one list. Point at another.'
      : 'Now point at another item.';
    firstItem = element;
    if (!field) return drawToolbar(hint);
    send({ type: 'field', field });
  }
  stop();
}

export function addPicker(): void {
  listen('pointermove', (_, hit) => drawOutline(state.mode && pointedAt(hit)));
  for (const type of MOUSE_EVENTS)
    listen(type as 'click', (event, hit) => {
      if (!event.isTrusted) return;
      if (type === 'pointerdown') isPicking = state.mode !== undefined;
      if (!isPicking) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type === 'pointerdown') pick(pointedAt(hit));
    });
  listen('keydown', (event) => {
    isPicking = false;
    if (!state.mode || event.key !== 'Escape') return;
    event.stopImmediatePropagation();
    stop();
  });
}
