import { selectIn } from '../controls/set-value.js';
import { oneOrMore, required, textOrEmpty } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { nameKey } from '../core/text.js';
import { defineStep } from '../steps/definition.js';

export const select = defineStep({
  key: 'select',
  example: '{ select: Country, with: Norway }',
  fields: {
    select: required(
      target,
      'Choose from a drop-down or an autocomplete, and check that the choice is kept.',
    ),
    with: required(oneOrMore(textOrEmpty), "The option's label or value. A list chooses several."),
  },
  effect: 'acts',
  allowsPageReuse: true,
  label: (args) => `select ${describeTarget(args.select)}`,
  input: (args) => args.with,
  target: (args) => ({ target: args.select, intent: 'select' }),
  async act(args, context) {
    const wanted = args.with.map((template) => context.scope.text(template));
    return selectIn(wanted, context);
  },
  plan: {
    help: 'choose its option "text"',
    rank: 3,
    intent: 'select',
    text: 'option',
    verbFor({ use, name }, text) {
      if (use === 'toggle') return 'check';
      const isTheOption = use === 'click' && (text === '' || nameKey(text) === nameKey(name));
      return isTheOption ? 'click' : 'select';
    },
    args: (select, text) => ({ select, with: [text] }),
  },
});
