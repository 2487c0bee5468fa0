// Records clicks, toggles and drags. The target is worked out as the button goes down, before the page changes.
import type { RecordedStep } from '../../core/recording.js';
import { DOUBLE_CLICK_MS } from '../../core/waits/recording.js';
import { toggleState } from '../dom/control-state.js';
import { CANDIDATES, CONTROLS, TOGGLES } from '../dom/controls.js';
import { isInRecord } from '../dom/records.js';
import { visibleText } from '../dom/text.js';
import { closestMatch, encloses } from '../dom/tree.js';
import { refOf } from '../refs.js';
import { later, listen, newStep, record, send } from './channel.js';
import { isLeftOpen, noteUse, wasRevealed } from './choices.js';
import { hoverTriggerOf } from './hover.js';
import { clickableAround, isLarge, surfaceAt } from './surface.js';
import { rowAround, targetFor } from './targets.js';
import { endTyping } from './typing.js';
import { changeCount } from './views.js';

const DRAG_PX = 15;
const BUTTONS = [undefined, 'middle', 'right'];
/** Their value is recorded when it changes. */
const SET_BY_VALUE = 'select, option, input[type=range i], input[type=color i]';

let last:
  | { step: RecordedStep; element: Element; x: number; y: number; time: number; isDown: boolean }
  | undefined;

/** The last click, which may have opened a file chooser. */
export const lastClick = () => last?.step;

function clickOn(element: Element): RecordedStep {
  const subject = rowAround(element)?.within.has ?? (isInRecord(element) ? visibleText(element) : undefined);
  const isOn = element.matches(TOGGLES) ? toggleState(element) : undefined;
  const verb =
    isOn === undefined
      ? 'click'
      : isOn === true && !element.matches('[type=radio i], [role=radio]')
        ? 'uncheck'
        : 'check';
  const step = newStep({
    verb,
    ...targetFor(element, verb === 'click' ? 'click' : 'toggle'),
    ref: refOf(element),
    subject,
    onlyFocuses: element.matches(CANDIDATES.fill),
    wasRevealed: wasRevealed(element),
  });
  if (verb !== 'click')
    later((isLast) => {
      const isSet = !element.isConnected || toggleState(element) === (verb === 'check');
      if (!isSet && isLast) record({ ...step, verb: 'click', ...targetFor(element, 'click') });
      return isSet;
    });
  return step;
}

/** A click, or the key that does the same. */
export function activate(element: Element): void {
  const step = record(clickOn(element));
  noteUse(element, step);
  last = { step, element, x: Number.NaN, y: Number.NaN, time: 0, isDown: false };
}

function onDown(event: PointerEvent, hit: Element): void {
  const { clientX: x, clientY: y, offsetX, offsetY } = event;
  const isScrollbar = hit.clientWidth > 0 && hit.scrollHeight > hit.clientHeight && offsetX > hit.clientWidth;
  if (!event.isTrusted || event.button >= BUTTONS.length || isScrollbar) return;
  if (last?.step.verb === 'click' && last.element.isConnected && event.button === 0) {
    const isSecond = event.timeStamp - last.time < DOUBLE_CLICK_MS && Math.hypot(x - last.x, y - last.y) < 5;
    // Two quick clicks on a button are two clicks.
    if (
      isSecond &&
      !last.element.matches(`:is(${CONTROLS}):not(${CANDIDATES.fill}, [role=treeitem], [role=tab], a)`)
    ) {
      last.step = record({ ...last.step, options: { ...last.step.options, double: true } });
      return;
    }
  }
  const wasTyping = endTyping();
  const element = surfaceAt(hit);
  const isControl = element.matches(CONTROLS) || clickableAround(hit) !== undefined;
  last = undefined;
  if (element.matches(`${SET_BY_VALUE}, :disabled`) || (!isControl && isLeftOpen())) return;

  const trigger = hoverTriggerOf(element);
  if (trigger) record(newStep({ verb: 'hover', ...targetFor(trigger, 'hover') }));
  const step = clickOn(element);
  const isDrawn = element === hit && (hit.matches('canvas') || isLarge(hit));
  const position = isDrawn && { x: Math.max(0, Math.round(offsetX)), y: Math.max(0, Math.round(offsetY)) };
  const button = BUTTONS[event.button];
  const modifiers = [
    event.shiftKey && 'Shift',
    event.altKey && 'Alt',
    (event.ctrlKey || event.metaKey) && 'ControlOrMeta',
  ].filter((each) => each !== false);
  step.options = {
    ...(button && { button }),
    ...(position && { position }),
    ...(modifiers.length > 0 && step.verb === 'click' && { modifiers }),
  };
  last = { step, element, x, y, time: event.timeStamp, isDown: true };
  const isRevealed = step.wasRevealed;
  noteUse(element, step);
  if (isControl || hit.matches('canvas')) record(step);
  // A click beside a field is how people make it take its text.
  else if (wasTyping && !isRevealed) record(newStep({ verb: 'press', value: 'Tab', onlyFocuses: true }));
  else recordIfItActs(step);
}

function recordIfItActs(step: RecordedStep): void {
  const before = changeCount();
  later(() => changeCount() > before && !!record(last?.step.id === step.id ? last.step : step));
}

function onUp(event: MouseEvent) {
  if (!last?.isDown || !event.isTrusted) return;
  last.isDown = false;
  const { step, element, x, y } = last;
  const slider = closestMatch(element, '[role=slider]');
  if (slider) {
    const named = targetFor(slider, 'fill');
    later(
      (isLast) =>
        isLast && !!record({ ...step, ...named, verb: 'fill', options: { with: slider.ariaValueNow ?? '' } }),
    );
    return;
  }
  if (Math.hypot(event.clientX - x, event.clientY - y) < DRAG_PX || step.onlyFocuses) return;
  if (event.type !== 'drop' && !document.getSelection()?.isCollapsed)
    return send({ type: 'drop', id: step.id });
  // What is being dragged, or a copy of it, lies under the pointer.
  const isDragged = (each: Element) =>
    encloses(element, each) || (visibleText(each) !== '' && visibleText(each) === visibleText(element));
  const stack = document.elementsFromPoint(event.clientX, event.clientY);
  const under = stack.find((each) => !isDragged(each));
  if (!under || (stack.includes(element) && element.matches(CONTROLS))) return;
  const place = surfaceAt(under);
  const to = targetFor(place, 'hover');
  const doubt = isLarge(place)
    ? 'A drag ends in the middle of its destination, not where it did here.'
    : to.doubt;
  last.step = record({
    ...step,
    verb: 'drag',
    options: {},
    targets: { to: to.target },
    doubt: step.doubt ?? doubt,
  });
}

export function recordPointer(): void {
  listen('pointerdown', onDown);
  listen('pointerup', onUp);
  listen('drop', onUp);
}
