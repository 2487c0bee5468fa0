// Which of a list's options a spec means.

import { TaskError } from '../core/errors.js';
import { collapseSpaces, nameKey, quoted, withoutGloss } from '../core/text.js';
import type { Option } from '../injected/dom/control-state.js';

const MOST_LISTED = 12;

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
  const labels = options.slice(0, MOST_LISTED).map(({ label }) => quoted(label, 40));
  return labels.join(', ') + (options.length > MOST_LISTED ? ', …' : '');
}

/** The one option of those `found` that can be chosen, or why there is none. */
export function theOption<T extends Option>(found: T[], wanted: string, offered: Option[]): T | TaskError {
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
