// Decides which planned steps can be locked: those that stay right on another day, and for other values.

import type { Plan, PlannedStep } from '../core/plan.js';
import { readTarget } from '../core/target.js';
import { isBlank } from '../core/text.js';
import { hasValues, namesIn, parseTemplate } from '../core/values/template.js';
import { vocabulary } from '../core/words/index.js';
import { valuesHash } from '../lock/index.js';
import type { PlanTraits, Verbs } from '../steps/traits.js';
import { planTraitsOf } from './planned-step.js';
import type { Sentence } from './sentence.js';

/** Whether a step's text was chosen from the page's data or the day's date, and not by the task's words. */
export function isTextChosen(
  { with: text = '' }: PlannedStep,
  plan: PlanTraits,
  sentence: Sentence,
): boolean {
  if (!plan.text || plan.texts || sentence.accountsFor(text)) return false;
  const hasNumber = parseTemplate(text).some((part) => typeof part === 'string' && /\d/.test(part));
  if (plan.text === 'words') return hasNumber;
  if (plan.text !== 'option') return true;
  return (
    hasNumber && !hasValues(text) && (sentence.isRelative || vocabulary.has('comparison', sentence.literal))
  );
}

const hashFor = (names: string[], sentence: Sentence) =>
  valuesHash(names.map((name) => sentence.valueOf(name)?.text ?? ''));

export function namesUsed(steps: PlannedStep[]): string[] {
  return namesIn(JSON.stringify(steps.map(({ on, with: text }) => [on, text])));
}

/**
 * Undefined when the steps depend on a value that will never come again.
 * `alsoUsed` names the values that went into the model's own choices, or into reading the result.
 */
export function planOf(
  steps: PlannedStep[],
  alsoUsed: string[],
  sentence: Sentence,
  verbs: Verbs,
): Plan | undefined {
  const used = [...namesUsed(steps), ...alsoUsed];
  // An option that the sentence does not name may follow from any of its values, as a country does from a city.
  const isInferred = steps.some(
    (step, index) =>
      !step.chosen &&
      (isUnnamedOption(step, planTraitsOf(step, verbs), sentence) || mayBeNamedByChance(steps, index)),
  );
  const unused = sentence.values
    .filter(
      ({ name, isSecret }) => !isSecret && (!used.includes(name) || (isInferred && !changesEachRun(name))),
    )
    .map(({ name }) => name);
  const [changing, names] = [unused.filter(changesEachRun), unused.filter((name) => !changesEachRun(name))];
  if (changing.length > 0 && !steps.some(({ chosen }) => chosen)) return undefined;
  return names.length > 0 ? { onlyFor: { names, hash: hashFor(names, sentence) }, steps } : { steps };
}

/** A value that is only entered later has its use there, so a button of the same name may not follow from it. */
function mayBeNamedByChance(steps: PlannedStep[], index: number): boolean {
  const { name = '', within } =
    readTarget(steps[index]?.on ?? []).find(({ by, value }) => by === 'role' && /button|link/.test(value)) ??
    {};
  return !within && hasValues(name) && steps.findIndex((step) => step.with === name) > index;
}

function isUnnamedOption({ on, with: text }: PlannedStep, plan: PlanTraits, sentence: Sentence): boolean {
  const picked = readTarget(on ?? []).find(({ by, value }) => by === 'role' && /radio|option/.test(value));
  const option = plan.text === 'option' ? text : picked?.name;
  if (option === undefined) return false;
  // Which of several airports a city means is a choice for that city alone.
  if (hasValues(option)) return !sentence.accountsFor(option);
  return ![option, ...(option.match(/[\p{L}\p{N}]{3,}/gu) ?? [])].some((words) => sentence.says(words));
}

const changesEachRun = (name: string) => /^(today|task\.)/.test(name);

/** The plan that was made for these very values, or else the one for any. */
export function planFor(plans: Plan[], sentence: Sentence): Plan | undefined {
  // An empty value names no record, and would find one whose cell is empty.
  const namesNothing = ({ on }: PlannedStep) =>
    namesIn(JSON.stringify(on ?? [])).some((name) =>
      sentence.values.some((value) => value.name === name && isBlank(value.text)),
    );
  const fitting = plans.filter(
    ({ steps, onlyLooks }) =>
      (steps.length > 0 || onlyLooks) &&
      !steps.some(namesNothing) &&
      steps.every((step) => !step.dates || namesUsed([step]).some((name) => sentence.valueOf(name)?.date)),
  );
  const own = fitting.find(({ onlyFor }) => onlyFor && onlyFor.hash === hashFor(onlyFor.names, sentence));
  return own ?? fitting.find(({ onlyFor }) => !onlyFor);
}
