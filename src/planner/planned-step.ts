// Turns a planned step into an ordinary one.

import { TaskError } from '../core/errors.js';
import type { PlannedStep } from '../core/plan.js';
import type { Position } from '../core/source.js';
import type { Check, Step } from '../core/step.js';
import { readTarget } from '../core/target.js';
import { isBlank, quoted } from '../core/text.js';
import type { Template } from '../core/values/template.js';
import { asTemplate, namesIn } from '../core/values/template.js';
import type { PlanTraits, Verbs } from '../steps/traits.js';
import type { Sentence } from './sentence.js';

export const refusal = (why: string) => new TaskError('NOT_ALLOWED', why);

/** Refuses a verb that may not be planned: a lock is a file that anyone may have edited. */
export function planTraitsOf({ do: verb }: Pick<PlannedStep, 'do'>, verbs: Verbs): PlanTraits {
  const plan = verbs.get(verb)?.plan;
  if (!plan) throw refusal(`A plan may not use ${quoted(verb)}.`);
  return plan;
}

function textOf({ with: text = '', fromGoal }: PlannedStep, { written }: Sentence): Template {
  if (fromGoal === undefined) return text;
  const [offset = 0, length = 0] = fromGoal.split('+').map(Number);
  return asTemplate(written.slice(offset, offset + length));
}

/** A lock's steps meet the same rules as the model's. */
function whyInvalid(planned: PlannedStep, plan: PlanTraits, sentence: Sentence): string | undefined {
  const { intent, texts } = plan;
  if (planned.as !== undefined && !Object.hasOwn(plan.variants ?? {}, planned.as))
    return `it cannot be a ${planned.as}`;
  if (plan.readsResult && !planned.fields?.length) return 'it names no field';
  if (plan.text === 'words' && isBlank(planned.with ?? '')) return 'it names no words';
  if (intent && !planned.on) return 'it names no control';
  if (texts && !texts.includes(planned.with ?? '')) return `its text is not one of ${texts.join(', ')}`;
  const { with: text = '', ...rest } = planned;
  const typed = plan.text === 'input' && /^\$\{[^{}]*\}$/.test(text) ? [] : namesIn(text);
  const [unknown] = namesIn(JSON.stringify(planned)).filter((name) => !sentence.valueOf(name));
  if (unknown) return `the task has no value \${${unknown}}`;
  const isSecret = (name: string) => sentence.valueOf(name)?.isSecret;
  return [...typed, ...namesIn(JSON.stringify(rest))].some(isSecret)
    ? 'a secret may only be typed, by itself'
    : undefined;
}

/** `question` is the text of a step that reads the sentence's result. */
export function toStep(
  planned: PlannedStep,
  plan: PlanTraits,
  sentence: Sentence,
  question: Template,
  at: Position,
): Step {
  const problem = whyInvalid(planned, plan, sentence);
  if (problem) throw new TaskError('NOT_ALLOWED', `A planned ${planned.do} was refused: ${problem}.`);
  const { on, see, url, optional } = planned;
  const expect: Check[] = [
    ...(url ? [{ kind: 'url', args: { url: asTemplate(url) }, at }] : []),
    ...(see ? [{ kind: 'see', args: { see }, at }] : []),
  ];
  const args = plan.args(on && readTarget(on), plan.readsResult ? question : textOf(planned, sentence), {
    ...planned,
    at,
  });
  return { verb: planned.do, args, at, optional, ...(expect.length > 0 && { expect }) };
}
