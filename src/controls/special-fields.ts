// Fills the fields that do not hold their own text: code editors, sliders and one-time code boxes.
import { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import { collapseSpaces, isBlank, quoted } from '../core/text.js';
import { SLIDER_MOVE_MS } from '../core/waits/steps.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { type Field, pressIn, textNotKept } from './text.js';
import { notKept } from './widget.js';

/** Replaces the text of an editor that takes keys through a hidden field, which never holds that text. */
export async function enterInEditor(
  { element }: Field,
  value: string,
  context: ControlContext,
): Promise<ReadBack> {
  for (const key of ['ControlOrMeta+a', value === '' ? 'Backspace' : { text: value }])
    await pressIn(element, key, context);

  const read = async () => {
    await pressIn(element, 'ControlOrMeta+a', context);
    const text = await element.call(context.deadline, 'selectedText');
    await pressIn(element, 'ArrowRight', context);
    return text;
  };
  return async () => {
    const shown = await unlessGone(read());
    // An editor may indent what it is given.
    if (shown !== undefined && collapseSpaces(shown) !== collapseSpaces(value))
      throw textNotKept(value, shown, context);
  };
}

/** Moves an ARIA slider to a value with the arrow keys. */
export async function slideTo(value: string, context: ControlContext): Promise<ReadBack> {
  const { element, deadline } = context;
  const wanted = isBlank(value) ? Number.NaN : Number(value);
  if (Number.isNaN(wanted))
    throw new TaskError('BAD_VALUE', `A slider takes a number, not ${quoted(value)}.`);
  const read = () => element.call(deadline, 'sliderValue');
  let at = await read();
  const way = Math.sign(wanted - at);
  while (Math.sign(wanted - at) === way && way !== 0 && deadline.left > 0) {
    await pressIn(element, way > 0 ? 'ArrowRight' : 'ArrowLeft', context);
    const [from, moving] = [at, deadline.within(SLIDER_MOVE_MS)];
    do at = await read();
    while (at === from && (await moving.poll()));
    if (at === from) break;
  }
  return async () => {
    const shown = await unlessGone(read());
    if (shown !== undefined && shown !== wanted) throw notKept('slider', value, String(shown));
  };
}

/** Types a code that has a box for each character. It is never typed twice: the last box often sends it. */
export async function enterCode(
  { element, facts, now }: Field,
  value: string,
  context: ControlContext,
): Promise<ReadBack> {
  const { deadline } = context;
  const chars = [...value.replace(/[\s-]/g, '')];
  if (chars.length !== facts.boxes.length)
    throw new TaskError(
      'ACTION_FAILED',
      `The code has ${chars.length} characters, and the page has ${facts.boxes.length} boxes for it.`,
    );

  async function boxesNow(): Promise<PageElement[]> {
    const first = await now();
    const refs = (first && (await unlessGone(first.call(deadline, 'fieldFacts')))?.boxes) ?? [];
    return refs.map((ref) => new PageElement(element.frame, ref));
  }

  await element.input('fill', deadline, (handle, how) => handle.waitForElementState('editable', how));
  // Old digits go first, or the page would send a code that is half old and half new.
  for (const box of (await boxesNow()).reverse()) {
    if (await box.call(deadline, 'value'))
      await box.input('clear', deadline, (handle, how) => handle.fill('', how));
  }
  for (const [index, text] of chars.entries()) {
    const box = (await boxesNow())[index];
    if (!box || !(await unlessGone(pressIn(box, { text }, context).then(() => true))))
      throw new TaskError(
        'ACTION_FAILED',
        `The boxes left the page after ${index} of the code's characters.`,
      );
  }

  return async () => {
    const shown = await Promise.all((await boxesNow()).map((box) => unlessGone(box.call(deadline, 'value'))));
    const isKept = shown.every(
      (char, index) =>
        char === undefined || /^[•●*]$/.test(char) || char.toLowerCase() === chars[index]?.toLowerCase(),
    );
    if (!isKept) throw textNotKept(value, shown.join(''), context);
  };
}
