import { unlessGone } from '../browser/errors.js';
import type { Option } from '../browser/page/state.js';
import { TaskError } from '../core/errors.js';
import { oneOrMore, required, textOrEmpty } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { collapseSpaces, nameKey, quoted } from '../core/text.js';
import { defineStep } from './definition.js';

const MOST_LISTED = 12;

/** The options that `wanted` names: by exact label, else by label as people say it, else by value. */
function optionsNamed(options: Option[], wanted: string): Option[] {
  const tests = [
    ({ label }: Option) => label === collapseSpaces(wanted),
    ({ label }: Option) => nameKey(label) === nameKey(wanted),
    ({ value }: Option) => value === wanted,
  ];
  return tests.map((test) => options.filter(test)).find((found) => found.length > 0) ?? [];
}

function indexOf(options: Option[], wanted: string): number | TaskError {
  const found = optionsNamed(options, wanted);
  const [option] = found;
  if (option && found.some(({ value }) => value !== option.value)) {
    return new TaskError(
      'TARGET_AMBIGUOUS',
      `${found.length} different options are called ${quoted(wanted)}. Give its value instead.`,
    );
  }
  if (option && !option.disabled) return options.indexOf(option);
  const offered =
    options
      .slice(0, MOST_LISTED)
      .map(({ label }) => quoted(label, 40))
      .join(', ') + (options.length > MOST_LISTED ? ', …' : '');
  const why = option
    ? `The option ${quoted(wanted)} is disabled.`
    : `There is no option ${quoted(wanted)}. The list has ${offered || 'none'}.`;
  return new TaskError('ACTION_FAILED', why, { expected: quoted(wanted), actual: offered });
}

export const select = defineStep({
  key: 'select',
  example: '{ select: Country, with: Norway }',
  fields: {
    select: required(target, 'Choose from a drop-down, and read the choice back.'),
    with: required(oneOrMore(textOrEmpty), "The option's label or value. A list chooses several."),
  },
  effect: 'acts',
  label: (args) => `select ${describeTarget(args.select)}`,
  aim: (args) => ({ target: args.select, intent: 'select' }),
  async act(args, { element, scope, deadline }) {
    const wanted = args.with.map((template) => scope.text(template));
    let choices: (number | TaskError)[];
    // Options often come late, from a request that another field started.
    do {
      const options = await element.call(deadline, 'options');
      if (!options)
        throw new TaskError(
          'ACTION_FAILED',
          `${await element.call(deadline, 'describe')} is not a drop-down.`,
        );
      choices = wanted.map((each) => indexOf(options, each));
    } while (choices.some((choice) => choice instanceof TaskError) && (await deadline.poll()));

    const indexes = choices.map((choice) => {
      if (choice instanceof TaskError) throw choice;
      return { index: choice };
    });
    await element.input('choose from', deadline, (handle, options) => handle.selectOption(indexes, options));
  },
  async confirm(args, context) {
    const element = await context.elementNow();
    const options = element && (await unlessGone(element.call(context.deadline, 'options')));
    const wanted = args.with.map((template) => context.scope.text(template));
    if (!options || wanted.every((each) => optionsNamed(options, each).some(({ selected }) => selected)))
      return;
    const expected = quoted(wanted.join(', '));
    const actual = quoted(options.flatMap(({ label, selected }) => (selected ? label : [])).join(', '));
    throw new TaskError('ACTION_FAILED', `The drop-down did not keep ${expected}: it shows ${actual}.`, {
      expected,
      actual,
    });
  },
});
