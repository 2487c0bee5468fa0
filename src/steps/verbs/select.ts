import { oneOrMore, required, textOrEmpty } from '../../core/shape.js';
import { describeTarget, target } from '../../core/target.js';
import { selectIn } from '../controls/enter.js';
import { Memo } from '../controls/memo.js';
import type { ReadBack } from '../controls/widget.js';
import { defineStep } from '../definition.js';

const readBack = new Memo<ReadBack>();

export const select = defineStep({
  key: 'select',
  example: '{ select: Country, with: Norway }',
  fields: {
    select: required(target, 'Choose from a drop-down or an autocomplete, and read the choice back.'),
    with: required(oneOrMore(textOrEmpty), "The option's label or value. A list chooses several."),
  },
  effect: 'acts',
  label: (args) => `select ${describeTarget(args.select)}`,
  aim: (args) => ({ target: args.select, intent: 'select' }),
  async act(args, context) {
    const wanted = args.with.map((template) => context.scope.text(template));
    readBack.keep(context, await selectIn(wanted, context));
  },
  confirm: (_args, context) => readBack.of(context)(),
});
