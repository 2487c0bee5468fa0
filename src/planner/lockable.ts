// Decides which planned steps can be locked: those that stay right on another day, and for other values.

import type { Control } from '../browser/queries/digest.js';
import type { Plan, PlannedStep } from '../core/plan.js';
import type { Target } from '../core/target.js';
import { readTarget } from '../core/target.js';
import { vocabulary } from '../core/words/index.js';
import { valuesHash } from '../lock/index.js';
import type { PlanTraits, Verbs } from '../steps/traits.js';
import { planTraitsOf } from './planned-step.js';
import { namesIn, type Sentence } from './sentence.js';

function rowTexts(target: Target): string[] {
  return target.flatMap(({ has, within = [] }) => [...(has ? [has] : []), ...rowTexts(within)]);
}

/** Whether a step's control or text was chosen from the page's data or the day's date, and not by the task's words. */
export function dependsOnData(
  step: PlannedStep,
  plan: PlanTraits,
  target: Target = [],
  control: Control | undefined,
  sentence: Sentence,
): boolean {
  const { with: text = '' } = step;
  const isRelative =
    vocabulary.has('relativeDay', sentence.literal) ||
    sentence.values.some(({ name }) => name.startsWith('today'));
  if (plan.text === 'option')
    return (
      /\d/.test(text) &&
      !sentence.accountsFor(text) &&
      (isRelative || vocabulary.has('comparison', sentence.literal))
    );
  if (plan.text && !plan.texts) return !sentence.accountsFor(text);
  if (!control) return false;

  const isNamed = sentence.accountsFor(sentence.named(control.name));
  if (isRelative && /\d/.test(control.name) && !isNamed) return true;
  if (!control.inList) return false;
  if (vocabulary.has('comparison', sentence.literal) && (control.context !== undefined || !isNamed))
    return true;
  return rowTexts(target).some((has) => !sentence.accountsFor(has)) || (/\d/.test(control.name) && !isNamed);
}

const hashFor = (names: string[], sentence: Sentence) =>
  valuesHash(names.map((name) => sentence.valueOf(name)?.text ?? ''));

/** Undefined when the steps depend on a value that will never come again. */
export function planOf(steps: PlannedStep[], sentence: Sentence, verbs: Verbs): Plan | undefined {
  const used = namesIn(JSON.stringify(steps.map(({ on, with: text }) => [on, text])));
  // An option that the sentence does not name may follow from any of its values, as a country does from a city.
  const isInferred = steps.some(
    (step) => !step.chosen && isUnnamedOption(step, planTraitsOf(step, verbs), sentence),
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

function isUnnamedOption({ on, with: text }: PlannedStep, plan: PlanTraits, sentence: Sentence): boolean {
  const picked = readTarget(on ?? []).find(({ by, value }) => by === 'role' && /radio|option/.test(value));
  const option = plan.text === 'option' ? text : picked?.name;
  if (option === undefined || namesIn(option).length > 0) return false;
  return ![option, ...(option.match(/[\p{L}\p{N}]{3,}/gu) ?? [])].some((words) => sentence.says(words));
}

const changesEachRun = (name: string) => /^(today|task\.)/.test(name);

/** The plan that was made for these very values, or else the one for any. */
export function planFor(plans: Plan[], sentence: Sentence): Plan | undefined {
  const own = plans.find(({ onlyFor }) => onlyFor && onlyFor.hash === hashFor(onlyFor.names, sentence));
  return own ?? plans.find(({ onlyFor }) => !onlyFor);
}
