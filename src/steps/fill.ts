import { unlessGone } from '../browser/errors.js';
import { TaskError } from '../core/errors.js';
import { required, textOrEmpty } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { quoted } from '../core/text.js';
import { defineStep } from './definition.js';
import { showsTyped } from './typed-value.js';

export const fill = defineStep({
  key: 'fill',
  example: '{ fill: Email, with: ann@example.com }',
  fields: {
    fill: required(target, 'Replace the text in a field, and read it back.'),
    with: required(textOrEmpty, 'What to type. `""` clears the field.'),
  },
  effect: 'acts',
  label: (args) => `fill ${describeTarget(args.fill)}`,
  aim: (args) => ({ target: args.fill, intent: 'fill' }),
  async act(args, context) {
    const { element, scope, deadline } = context;
    const value = scope.text(args.with);
    if (await element.call(deadline, 'isPassword')) context.keepSecret(value);
    await element.input('fill', deadline, (handle, options) => handle.fill(value, options));
  },
  async confirm(args, context) {
    const { scope, deadline } = context;
    const element = await context.elementNow();
    const shown = element && (await unlessGone(element.call(deadline, 'value')));
    const typed = scope.text(args.with);
    if (shown === undefined || showsTyped(shown, typed)) return;
    // What a field made of a secret is nearly the secret.
    const actual = context.isSecret(typed) ? 'something else' : quoted(shown);
    throw new TaskError('ACTION_FAILED', `The field did not keep ${quoted(typed)}: it holds ${actual}.`, {
      expected: quoted(typed),
      actual,
    });
  },
});
