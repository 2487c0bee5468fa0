import { unlessGone } from '../browser/page/errors.js';
import { collapseSpaces } from '../core/text.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { pressIn } from './keys.js';
import { type Field, textNotKept } from './text.js';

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
