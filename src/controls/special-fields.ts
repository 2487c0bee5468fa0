// Fills the fields that do not hold their own text: code editors and one-time code boxes.
import { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { type Field, pressIn, textNotKept } from './text.js';

/** An editor has its own line ending, and copies one for an empty document. */
const linesOf = (text: string) => text.replace(/\r\n?/g, '\n').replace(/\n$/, '');

/** Replaces the text of a code editor, which draws only the lines in sight. */
export async function enterInEditor(
  { element }: Field,
  value: string,
  context: ControlContext,
): Promise<ReadBack> {
  await pressIn(element, 'ControlOrMeta+a', context);
  // An editor closes the brackets of what is typed, and indents it. It leaves alone what is pasted.
  if (value === '') await pressIn(element, 'Backspace', context);
  else if (!(await element.call(context.deadline, 'paste', value)))
    await pressIn(element, { text: value }, context);

  const read = async () => {
    await pressIn(element, 'ControlOrMeta+a', context);
    const text = await element.call(context.deadline, 'selectedText');
    await pressIn(element, 'ArrowRight', context);
    return text;
  };
  return async () => {
    const shown = await unlessGone(read());
    if (shown !== undefined && linesOf(shown) !== linesOf(value)) throw textNotKept(value, shown, context);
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
