// Puts a value in a control, by what kind of control it turns out to be.

import { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { callFrame, unlessFrozen } from '../browser/page/injected-script.js';
import { TaskError } from '../core/errors.js';
import { isBlank, quoted } from '../core/text.js';
import { dateReadings } from '../core/values/date.js';
import { isTime } from '../core/values/date-parts.js';
import { showsTyped } from '../core/values/typed-value.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { chooseInGroup } from './choices.js';
import type { ChoiceContext } from './command-menu.js';
import { datesIn, enterDate, enterTime, pickDateAndTime } from './date.js';
import { choose } from './dropdown.js';
import { watchingRead } from './kept-text.js';
import { optionsNamed } from './options.js';
import { enterSegments } from './segments.js';
import { slideTo } from './slider.js';
import { enterCode, enterInEditor } from './special-fields.js';
import { enterText, type Field } from './text.js';
import { Widget } from './widget.js';

async function fieldOf(context: ControlContext): Promise<Field> {
  const { element, deadline } = context;
  return { element, facts: await element.call(deadline, 'fieldFacts'), now: () => context.elementNow() };
}

/** A date's label may point at its first part. The value tells whether that part is meant, or all. */
async function wholeOf(field: Field, value: string, { deadline }: ControlContext): Promise<Field> {
  if (!field.facts.whole || !/\d\D+\d/.test(value)) return field;
  const element = new PageElement(field.element.frame, field.facts.whole);
  return { element, facts: await element.call(deadline, 'fieldFacts'), now: async () => element };
}

/** Some editors keep their text in a frame of their own. */
async function editorIn({ element, deadline }: ControlContext): Promise<Field> {
  do {
    const frame = await unlessFrozen((await element.handle(deadline)).contentFrame(), deadline);
    const ref = frame && (await unlessGone(callFrame(frame, deadline, 'editableBody')));
    if (!frame || !ref) continue;
    const editor = new PageElement(frame, ref);
    return { element: editor, facts: await editor.call(deadline, 'fieldFacts'), now: async () => editor };
  } while (await deadline.poll());
  throw new TaskError(
    'ACTION_FAILED',
    'The target is a frame with no editor in it. Name the field inside it.',
  );
}

/** A native time field shows 6:45 PM, and takes only 18:45. */
function to24Hours(time: string): string {
  const [, hour, rest, half] = /^\s*(\d\d?)((?::\d\d){1,2})\s*(?:([ap])\.?m\.?)?\s*$/i.exec(time) ?? [];
  if (!hour || (half && Number(hour) > 12)) return time;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
  return `${String(hours).padStart(2, '0')}${rest}`;
}

export async function fillIn(value: string, context: ChoiceContext): Promise<ReadBack> {
  const field = await wholeOf(await fieldOf(context), value, context);
  // An `expect` says what the page should make of the value, which may be to refuse it.
  if (context.step.expect) return enter(field, value, context);
  // A spinner is left as it is read back.
  const read = field.facts.isSpinner ? undefined : watchingRead(field, context);
  const readBack = await enter({ ...field, read }, value, context);
  const hasBounds = field.facts.isSpinner || field.facts.kind === 'segments';
  if (!hasBounds || isBlank(value)) return readBack;
  return async () => {
    await readBack();
    const element = await field.now();
    if (!element || !(await unlessGone(element.call(context.deadline, 'isRefused')))) return;
    throw new TaskError(
      'ACTION_FAILED',
      `The field shows ${quoted(value)}, but does not accept it. If that is what the step tests, add "expect".`,
    );
  };
}

async function enter(field: Field, value: string, context: ChoiceContext): Promise<ReadBack> {
  const { kind, boxes, isPassword } = field.facts;
  if (isPassword) await context.secrets.addPassword(value);
  if (field.facts.value === value) context.report.noteUnchanged();
  if (kind === 'frame') return enterText(await editorIn(context), value, context);
  if (kind === 'code') return enterInEditor(field, value, context);
  if (kind === 'slider') return slideTo(value, context);
  if (kind === 'segments') return enterSegments(field, value, context);
  if (kind === 'choices') return chooseInGroup([value], context);
  if (boxes.length > 0 && value.length > 1) return enterCode(field, value, context);
  if (kind === 'dropdown') return selectIn([value], context);
  if (field.facts.type === 'time') return enterText(field, to24Hours(value), context);
  if (kind === 'line' && field.facts.mayHavePicker && isTime(value)) return enterTime(field, value, context);
  if (kind === 'fixed' && isTime(value) && dateReadings(value).length > 0)
    return pickDateAndTime(field, value, context);
  const dates = kind === 'rich' || isPassword ? [] : datesIn(value, field);
  if (dates.length > 0) return enterDate(field, value, dates, context);
  return field.facts.suggests ? enterSuggested(field, value, context) : enterText(field, value, context);
}

/** Some autocompletes drop an option's name on losing the focus, unless it was chosen from their list. */
async function enterSuggested(field: Field, value: string, context: ChoiceContext): Promise<ReadBack> {
  const widget = await Widget.watch(context);
  const readBack = await enterText(field, value, context);
  await widget.settle();
  await readBack();
  const isOffered = optionsNamed((await widget.ask('readList'))?.offers ?? [], value).length > 0;
  // Other text may be a search, for the next step to go on from. A drop-down that stays shut offers no way on.
  if (!isOffered && (value === '' || !(await widget.ask('isShutDropdown')))) return async () => {};
  await widget.ask('unwatchTyped', field.element.ref);
  await widget.ask('leaveControl');
  await widget.settle();
  const kept = await field.element.call(context.deadline, 'value');
  // Typed again, text that was kept has the focus and its suggestions back for the next step.
  return showsTyped(kept, value)
    ? enterText({ ...field, read: undefined }, value, context)
    : choose([value], context);
}

export async function selectIn(wanted: string[], context: ChoiceContext): Promise<ReadBack> {
  const { element, deadline } = context;
  const field = await fieldOf(context);
  const [value = '', ...more] = wanted;
  if (field.facts.value === wanted.join(', ')) context.report.noteUnchanged();
  const { kind, type } = field.facts;
  if (kind === 'choices') return chooseInGroup(wanted, context);
  if (more.length === 0 && (kind === 'slider' || kind === 'segments' || type === 'range'))
    return fillIn(value, context);
  const opens = await element.call(deadline, 'opens');
  // The browser draws a datalist itself, out of any page's reach.
  if (opens === 'datalist' && more.length === 0) return enterText(field, value, context);
  const dates = opens !== 'unknown' || more.length > 0 ? [] : datesIn(value, field);
  return dates.length > 0 ? enterDate(field, value, dates, context) : choose(wanted, context);
}
