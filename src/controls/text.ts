// Types into a field, and again, key by key, if the page lost the text before it went anywhere.

import type { PageElement } from '../browser/page/element.js';
import { Gone, unlessGone } from '../browser/page/errors.js';
import { unlessFrozen } from '../browser/page/injected-script.js';
import { TaskError } from '../core/errors.js';
import type { LoggedRequest } from '../core/requests/log.js';
import { sentSince } from '../core/requests/refused-writes.js';
import { hasWords, quoted } from '../core/text.js';
import { showsTyped } from '../core/values/typed-value.js';
import type { FieldFacts } from '../injected/widgets/fields.js';
import type { ControlContext, PageContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { notKept } from './widget.js';

const MAX_RETRIES = 2;
/** Longer text is pasted, as a person would paste it. */
const MAX_KEYS = 100;
const MIN_TRACED_LENGTH = 4;

export interface Field {
  element: PageElement;
  facts: FieldFacts;
  /** The field as it is now, rebuilt or not. */
  now(): Promise<PageElement | undefined>;
  /** Reads the value back, where more is to be done than that. */
  read?(element: PageElement, typed: string): Promise<string>;
}

export function textNotKept(typed: string, shown: string, context: ControlContext, advice?: string) {
  // What a field made of a secret is nearly the secret.
  return notKept(
    'field',
    quoted(typed),
    context.secrets.areIn(typed) ? 'something else' : quoted(shown),
    advice,
  );
}

export function carries(
  { url: { pathname, search }, sent: body = '' }: LoggedRequest,
  value: string,
): boolean {
  // A short value is in many a path by chance.
  const sent = `${value.length < MIN_TRACED_LENGTH ? '' : pathname}${search} ${body}`;
  const encoded = encodeURIComponent(value);
  const forms = [value, encoded, encoded.replaceAll('%20', '+'), JSON.stringify(value).slice(1, -1)];
  return forms.some((form) => sent.includes(form));
}

/** A socket, or the page's own storage, takes text with no request to show for it. */
async function isListed(value: string, { browser, deadline }: PageContext): Promise<boolean> {
  return (
    value.length >= MIN_TRACED_LENGTH && hasWords((await unlessGone(browser.tab.text(deadline))) ?? '', value)
  );
}

const fitsKeys = (value: string) => value.length <= MAX_KEYS && !/[\r\n\t]/.test(value);

async function retype({ facts, now }: Field, element: PageElement, value: string, context: ControlContext) {
  if (facts.kind === 'line' && fitsKeys(value)) return typeKeys(element, value, context, now);
  if (facts.kind === 'formatted')
    return element.input('fill', context.deadline, (handle, how) => handle.fill(value, how));
  for (const key of ['ControlOrMeta+a', 'Backspace', ...(value ? [{ text: value }] : [])])
    await pressIn(element, key, context);
}

async function typeFirst(field: Field, value: string, context: ControlContext): Promise<void> {
  const { element, facts } = field;
  const { deadline, browser } = context;
  const { keyboard } = browser.tab.page;
  if (facts.kind === 'line' && facts.wantsKeys && fitsKeys(value)) {
    await element.input('fill', deadline, (handle, how) => handle.waitForElementState('editable', how));
    return typeKeys(element, value, context, field.now);
  }
  // Some fields are read-only until they have the focus, to keep the browser from filling them in.
  if (facts.kind === 'fixed') await element.call(deadline, 'holdFocus');
  // Playwright's `fill` ends the same way after a dozen calls, and waits for a field that is not ready.
  if (facts.kind === 'line' && value !== '' && (await element.call(deadline, 'selectIfReady', value)))
    await unlessGone(unlessFrozen(keyboard.insertText(value), deadline));
  else if (facts.kind !== 'formatted' || !(await element.call(deadline, 'pickIfReady', value)))
    await element.input('fill', deadline, (handle, how) => handle.fill(value, how));
  if (facts.kind === 'line' && facts.areKeysHeard && (await unlessGone(element.call(deadline, 'hasFocus'))))
    await unlessGone(unlessFrozen(keyboard.press('Shift'), deadline));
}

export async function enterText(field: Field, value: string, context: ControlContext): Promise<ReadBack> {
  const { deadline, browser } = context;
  const { settler } = browser.tab;
  const earlier = browser.requests.entries.length;
  await typeFirst(field, value, context);

  /** A field that sends its text and empties itself would send it twice. */
  const wasSent = async (shown: string) =>
    (value !== '' && browser.requests.entries.slice(earlier).some((entry) => carries(entry, value))) ||
    (shown === '' && (sentSince(earlier, browser.requests) === 'write' || (await isListed(value, context))));

  const read = (element: PageElement) =>
    unlessGone(field.read?.(element, value) ?? element.call(deadline, 'value'));

  return async () => {
    // Usually the field is still there, and one call says so.
    const first = field.facts.isSpinner ? undefined : await read(field.element);
    if (first !== undefined && showsTyped(first, value)) return;
    for (let retries = 0; ; retries++) {
      const element = await field.now();
      if (element && field.facts.isSpinner) {
        await unlessGone(element.call(deadline, 'leaveAndReturn'));
        await settler.afterAction(deadline);
      }
      const shown = element && (await read(element));
      if (!element || shown === undefined || showsTyped(shown, value)) {
        if (retries > 0) context.report.note('The field lost the text, so it was typed again.');
        return;
      }
      if (retries === MAX_RETRIES || deadline.left === 0 || (await wasSent(shown)))
        throw textNotKept(value, shown, context);
      browser.tab.camera.forget();
      await unlessGone(retype(field, element, value, context));
      await settler.afterAction(deadline);
    }
  };
}

/** Presses a key in this field and nowhere else, though the page may have moved the focus. */
export async function pressIn(
  field: PageElement,
  key: string | { text: string },
  { browser, deadline }: PageContext,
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
  context: PageContext,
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
