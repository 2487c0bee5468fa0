import { Gone, unlessGone } from '../browser/page/errors.js';
import { callFrame, unlessFrozen } from '../browser/page/injected-script.js';
import { TaskError } from '../core/errors.js';
import { optional, refine, required, text } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { hasValues } from '../core/values/template.js';
import { defineStep } from '../steps/definition.js';
import { answer, dialog } from './click.js';

const PASTE = /^(control|ctrl|meta|cmd|command|controlormeta) ?\+ ?(key)?v$|^shift ?\+ ?insert$/i;
const MODIFIERS = ['Control', 'Shift', 'Alt', 'Meta', 'ControlOrMeta'];
const NAMED_KEYS = [
  ...MODIFIERS,
  ...'Enter Tab Escape Space Backspace Delete Insert Home End PageUp PageDown ContextMenu NumpadEnter'.split(
    ' ',
  ),
  ...['Up', 'Down', 'Left', 'Right'].map((way) => `Arrow${way}`),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];
const SPELLINGS = new Map([
  ...NAMED_KEYS.flatMap((key) =>
    [key, key.replace('Arrow', '')].map((name) => [name.toLowerCase(), key] as const),
  ),
  ...Object.entries({
    ctrl: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    option: 'Alt',
    esc: 'Escape',
    return: 'Enter',
    del: 'Delete',
  }),
]);

/** Playwright's name for a key as people write it, such as `ctrl+a`; undefined when there is none. */
export function keyName(written: string): string | undefined {
  const parts = written.split(/\+(?=.)/).map((part) => part.trim());
  const keys = parts.map((part) =>
    /^([!-~]|Key[A-Z]|Digit\d)$/.test(part) ? part : SPELLINGS.get(part.toLowerCase().replaceAll(' ', '')),
  );
  const isChord = keys.slice(0, -1).every((key) => MODIFIERS.includes(key ?? ''));
  return isChord && keys.at(-1) ? keys.join('+') : undefined;
}

const notAKey = (written: string) =>
  `"${written}" is not a key. Write one such as Enter, Escape, ArrowDown or Control+A; "fill" types text.`;

const key = refine(text, (written) =>
  hasValues(written) || keyName(written) ? undefined : notAKey(written),
);

export const press = defineStep({
  key: 'press',
  example: 'press: Enter',
  fields: {
    press: required(key, 'Press a key, such as Enter or Control+A, in the focused element.'),
    on: optional(target, 'Focus this target first.'),
    dialog,
    answer,
  },
  effect: 'submits',
  allowsPageReuse: true,
  needsFocus: true,
  usesClipboard: (args) => PASTE.test(args.press),
  typesCharacter: (args) => /^(shift\+)?(.|Key[A-Z]|Digit\d)$/i.test(args.press),
  label: (args) => `press ${args.press}${args.on ? ` on ${describeTarget(args.on)}` : ''}`,
  target: (args) => args.on && { target: args.on, intent: 'click' },
  async act(args, context) {
    const { browser, scope, deadline } = context;
    const written = scope.text(args.press);
    const name = keyName(written);
    if (!name) throw new TaskError('BAD_VALUE', notAKey(written));
    if (args.on) await unlessFrozen((await context.element.handle(deadline)).focus(), deadline);
    browser.tabs.answerWith({ ...args, answer: args.answer && scope.text(args.answer) });
    const { page, navigation } = browser.tab;
    const clipboard = PASTE.test(name) ? browser.clipboard : undefined;
    // The key may navigate away, and must not be pressed again because of that.
    const pressing = clipboard ? clipboard.paste(page) : page.keyboard.press(name);
    await unlessGone(unlessFrozen(pressing, deadline)).catch((error) => {
      if (!page.isClosed()) throw error;
    });
    if (navigation.pending) return;
    // A popup took the focus at the last moment, and the key was kept from it. The settle phase reports other errors.
    if (await callFrame(page.mainFrame(), deadline.within(0), 'releaseKeys').catch(() => false))
      throw new Gone();
  },
  plan: {
    help: 'press the key "text", such as Enter',
    rank: 6,
    text: 'key',
    submitsForm: (key) => key === 'Enter',
    texts: ['Enter', 'Escape', 'Tab', 'ArrowDown', 'ArrowUp'],
    args: (on, press) => ({ press, on }),
  },
});
