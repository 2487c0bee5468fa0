// Finds the option that a spec means, and chooses it in a native select.

import { unlessGone } from '../browser/page/errors.js';
import { callFrame } from '../browser/page/injected-script.js';
import { TaskError } from '../core/errors.js';
import { collapseSpaces, nameKey, quoted, withoutGloss } from '../core/text.js';
import type { Option } from '../injected/dom/control-state.js';
import type { ReadBack } from '../steps/definition.js';
import { type ChoiceContext, hasActed } from './command-menu.js';
import { notKept } from './widget.js';

const MAX_LISTED = 12;

/** The options that `wanted` names: by exact label, else as people say it, by value, or less a code or translation. */
export function optionsNamed<T extends Option>(options: T[], wanted: string): T[] {
  const tests = [
    ({ label }: Option) => label === collapseSpaces(wanted),
    ({ label }: Option) => nameKey(label) === nameKey(wanted),
    ({ value }: Option) => value === wanted,
    ({ label }: Option) => nameKey(withoutGloss(label)) === nameKey(wanted),
  ];
  return tests.map((test) => options.filter(test)).find((found) => found.length > 0) ?? [];
}

function labelsOf(options: Option[]): string {
  const labels = options.slice(0, MAX_LISTED).map(({ label }) => quoted(label, 40));
  return labels.join(', ') + (options.length > MAX_LISTED ? ', …' : '');
}

/** The one option of those `found` that can be chosen, or why there is none. */
export function singleOption<T extends Option>(found: T[], wanted: string, offered: Option[]): T | TaskError {
  const [option] = found;
  if (option && found.some(({ value }) => value !== option.value)) {
    return new TaskError(
      'TARGET_AMBIGUOUS',
      `${found.length} different options are called ${quoted(wanted)}: ${labelsOf(found)}. Give the whole label, or the value.`,
    );
  }
  if (option && !option.disabled) return option;
  const why = option
    ? `The option ${quoted(wanted)} is disabled.`
    : `There is no option ${quoted(wanted)}. The list has ${labelsOf(offered) || 'none'}.`;
  return new TaskError('ACTION_FAILED', why, { expected: quoted(wanted), actual: labelsOf(offered) });
}

/** Whether the options that are selected are those wanted, and no others. */
export function areChosen(options: Option[], wanted: string[]): boolean {
  const named = wanted.map((each) => optionsNamed(options, each));
  return (
    named.every((found) => found.some(({ selected }) => selected)) &&
    options.every((option) => !option.selected || option.value === '' || named.flat().includes(option))
  );
}

export const chosenIn = (options: Option[]) =>
  quoted(options.flatMap(({ label, selected }) => (selected ? label : [])).join(', '));

export async function chooseNative(wanted: string[], context: ChoiceContext): Promise<ReadBack> {
  const { element, deadline } = context;
  let options: Option[];
  let choices: (Option | TaskError)[];
  // Options often come late, from a request that another field started.
  do {
    options = (await element.call(deadline, 'optionsToChoose')) ?? [];
    choices = wanted.map((each) => singleOption(optionsNamed(options, each), each, options));
  } while (choices.some((choice) => choice instanceof TaskError) && (await deadline.poll()));

  const indexes = choices.map((choice) => {
    if (choice instanceof TaskError) throw choice;
    return { index: options.indexOf(choice) };
  });
  const chosen = options.filter((option) => choices.includes(option));
  const earlier = context.browser.requests.entries.length;
  await element.input('choose from', deadline, (handle, how) => handle.selectOption(indexes, how));

  return async () => {
    const now = await context.elementNow();
    const shown = now && (await unlessGone(now.call(deadline, 'options')));
    if (!shown || areChosen(shown, wanted)) return;
    const effect = await unlessGone(callFrame(element.frame, deadline, 'commandEffect'));
    if (effect && hasActed(effect, chosen, options, earlier, context))
      return context.report.note('The drop-down acted on the choice, and went back to its prompt.');
    const advice = 'If it is a menu of actions, add "expect" to this step, with what the action should do.';
    const isMenu = effect && !effect.isFormField;
    throw notKept('drop-down', quoted(wanted.join(', ')), chosenIn(shown), isMenu ? advice : undefined);
  };
}
