import { fillIn } from '../controls/set-value.js';
import { oneTimeCode } from '../controls/totp.js';
import { TaskError } from '../core/errors.js';
import { optional, required, text, textOrEmpty } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { quoted } from '../core/text.js';
import { defineStep } from '../steps/definition.js';

export const fill = defineStep({
  key: 'fill',
  example: '{ fill: Email, with: ann@example.com }',
  fields: {
    fill: required(target, 'Replace the text in a field, and check that the field keeps it.'),
    with: optional(textOrEmpty, 'What to type. `""` clears the field.'),
    totp: optional(text, 'Instead of `with`: type the current one-time code for this seed.'),
  },
  validate: (args) =>
    (args.with === undefined) === (args.totp === undefined)
      ? '`fill` needs `with`, or `totp` in its place.'
      : undefined,
  effect: 'acts',
  allowsPageReuse: true,
  label: (args) => `fill ${describeTarget(args.fill)}`,
  input: (args) => (args.with === undefined ? undefined : [args.with]),
  target: (args) => ({ target: args.fill, intent: 'fill' }),
  async act(args, context) {
    const { scope } = context;
    const value = args.totp ? await oneTimeCode(scope.text(args.totp), context) : scope.text(args.with ?? '');
    return fillIn(value, context);
  },
  plan: {
    help: 'type "text" into it',
    rank: 2,
    intent: 'fill',
    text: 'input',
    verbFor({ use, name, role }) {
      if (use === 'click')
        throw new TaskError('NOT_ALLOWED', `${quoted(name)} is a ${role}, and takes no text.`);
      return use === 'toggle' ? 'check' : use;
    },
    args: (fill, text) => ({ fill, with: text }),
  },
});
