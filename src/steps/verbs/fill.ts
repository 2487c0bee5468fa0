import { optional, required, text, textOrEmpty } from '../../core/shape.js';
import { describeTarget, target } from '../../core/target.js';
import { fillIn } from '../controls/enter.js';
import { Memo } from '../controls/memo.js';
import { oneTimeCode } from '../controls/totp.js';
import type { ReadBack } from '../controls/widget.js';
import { defineStep } from '../definition.js';

const readBack = new Memo<ReadBack>();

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
    const { scope } = context;
    const value = args.totp ? await oneTimeCode(scope.text(args.totp), context) : scope.text(args.with ?? '');
    readBack.keep(context, await fillIn(value, context));
  },
  confirm: (_args, context) => readBack.of(context)(),
});
