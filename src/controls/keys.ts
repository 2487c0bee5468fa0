import type { PageElement } from '../browser/page/element.js';
import { Gone, unlessGone } from '../browser/page/errors.js';
import { unlessFrozen } from '../browser/page/injected-script.js';
import { TaskError } from '../core/errors.js';
import type { ControlContext } from '../steps/context.js';

/** Presses a key in this field and nowhere else, though the page may have moved the focus. */
export async function pressIn(
  field: PageElement,
  key: string | { text: string },
  { browser, deadline }: ControlContext,
): Promise<void> {
  if (!(await field.call(deadline, 'holdFocus')))
    throw new TaskError(
      'ACTION_FAILED',
      `${await field.call(deadline, 'describe')} does not take the focus, so nothing can be typed in it.`,
    );
  const { keyboard } = browser.tab.page;
  // As a key, a line break would be Enter, which may send the form.
  const send =
    typeof key === 'string'
      ? keyboard.press(key)
      : key.text.length > 2 || /[\r\n\t]/.test(key.text)
        ? keyboard.insertText(key.text)
        : keyboard.type(key.text);
  await unlessGone(unlessFrozen(send, deadline));
}

/** Replaces a field's text key by key. `rebuilt` finds the field again if the page replaces it meanwhile. */
export async function typeKeys(
  field: PageElement,
  text: string,
  context: ControlContext,
  rebuilt?: () => Promise<PageElement | undefined>,
): Promise<void> {
  const { deadline } = context;
  await field.call(deadline, 'holdFocus');
  // In an empty search field, Backspace takes away the last choice.
  const clearing = (await field.call(deadline, 'value')) === '' ? [] : ['ControlOrMeta+a', 'Backspace'];
  let current: PageElement | undefined = field;
  for (const key of [...clearing, ...[...text].map((char) => ({ text: char }))]) {
    while (current) {
      try {
        await pressIn(current, key, context);
        break;
      } catch (error) {
        if (!(error instanceof Gone)) throw error;
        current = deadline.left > 0 ? await rebuilt?.() : undefined;
      }
    }
  }
}
