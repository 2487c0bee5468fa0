import { unlessGone } from '../browser/errors.js';
import { TaskError } from '../core/errors.js';
import { optional, required, text, textOrEmpty } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { quoted } from '../core/text.js';
import { Memo } from './controls/memo.js';
import { oneTimeCode } from './controls/totp.js';
import { defineStep } from './definition.js';
import { showsTyped } from './typed-value.js';

const entered = new Memo<string>();

export const fill = defineStep({
  key: 'fill',
  example: '{ fill: Email, with: ann@example.com }',
  fields: {
    fill: required(target, 'Replace the text in a field, and read it back.'),
    with: optional(textOrEmpty, 'What to type. `""` clears the field.'),
    totp: optional(text, 'In place of `with`: type the current one-time code for this seed.'),
  },
  complain: (args) =>
    (args.with === undefined) === (args.totp === undefined)
      ? '`fill` needs `with`, or `totp` in its place.'
      : undefined,
  effect: 'acts',
  label: (args) => `fill ${describeTarget(args.fill)}`,
  aim: (args) => ({ target: args.fill, intent: 'fill' }),
  async act(args, context) {
    const { element, scope, deadline } = context;
    const value = entered.keep(
      context,
      args.totp ? await oneTimeCode(scope.text(args.totp), context) : scope.text(args.with ?? ''),
    );
    if (await element.call(deadline, 'isPassword')) context.keepSecret(value);
    await element.input('fill', deadline, (handle, options) => handle.fill(value, options));
  },
  async confirm(_args, context) {
    const { deadline } = context;
    const element = await context.elementNow();
    const shown = element && (await unlessGone(element.call(deadline, 'value')));
    const typed = entered.of(context);
    if (shown === undefined || showsTyped(shown, typed)) return;
    // What a field made of a secret is nearly the secret.
    const actual = context.isSecret(typed) ? 'something else' : quoted(shown);
    throw new TaskError('ACTION_FAILED', `The field did not keep ${quoted(typed)}: it holds ${actual}.`, {
      expected: quoted(typed),
      actual,
    });
  },
});
