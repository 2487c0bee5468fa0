// From what a model said to a step that can be run, and whether that step may be locked.

import type { Control, Digest } from '../browser/queries/digest.js';
import type { Deadline } from '../core/deadline.js';
import type { PlannedStep } from '../core/plan.js';
import { writeTarget } from '../core/target.js';
import { clip, nameKey, quoted, withoutGloss } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import type { Proposal } from '../model/plan.js';
import type { StepContext } from '../steps/context.js';
import type { PlanTraits } from '../steps/traits.js';
import { lastingTarget } from './lasting-target.js';
import { isTextChosen } from './lockable.js';
import { planTraitsOf, refusal } from './planned-step.js';
import type { Sentence } from './sentence.js';

export interface ProposedStep {
  planned: PlannedStep;
  /** For the model's history. It names secrets, and never holds them. */
  description: string;
  /** Words that the model expects it to bring. */
  expect?: string;
  isLockable: boolean;
}

/** A name that only one control has counts for more than the number beside it. */
function controlOf({ name, number }: Proposal, { controls }: Digest): Control | undefined {
  const numbered = controls[number - 1];
  const named = name === '' ? [] : controls.filter((control) => nameKey(control.name) === nameKey(name));
  if (named.length === 0 || (numbered && named.includes(numbered))) return numbered;
  if (named.length === 1) return named[0];
  throw refusal(`Control ${number} is not called ${quoted(name)}, and several others are.`);
}

function textFor(
  { text: kind, texts }: PlanTraits,
  { text }: Proposal,
  sentence: Sentence,
): string | undefined {
  if (texts) return text === '' ? texts[0] : (texts.find((each) => nameKey(each) === nameKey(text)) ?? text);
  if (kind !== 'option') return kind && sentence.typed(text);
  const short = sentence.named(withoutGloss(text));
  return /^\$\{[^{}]*\}$/.test(short) ? short : sentence.typed(text);
}

const MOST_FIELDS = 20;

function fieldsIn(text: string): string[] {
  const names = text.split(/[,，、]/).map((name) =>
    clip(name, 40)
      .replace(/[^\p{L}\p{N}]+/gu, '_')
      .replace(/^_|_$/g, ''),
  );
  return [...new Set(names.filter(Boolean))].slice(0, MOST_FIELDS);
}

/** Throws NOT_ALLOWED, with a reason that the model can act on, for a proposal that makes no sense. */
export async function toProposedStep(
  proposal: Proposal,
  digest: Digest,
  sentence: Sentence,
  { browser, secrets, task: { verbs } }: StepContext,
  deadline: Deadline,
): Promise<ProposedStep> {
  if (proposal.verb === 'look' && proposal.text !== '') {
    const look = sentence.typed(proposal.text);
    const description = `click ${quoted(proposal.text, 100)}`;
    return { planned: { do: 'click', on: [{ look }] }, description, isLockable: !proposal.compared };
  }
  const [variantOf] =
    [...verbs].find(([, { plan }]) => Object.hasOwn(plan?.variants ?? {}, proposal.verb)) ?? [];
  const traits = verbs.get(variantOf ?? proposal.verb);
  const proposed = traits?.plan;
  if (!proposed?.help) throw refusal(`There is no verb ${quoted(proposal.verb)}.`);
  const control = traits?.needsFocus || proposed.intent ? controlOf(proposal, digest) : undefined;
  const verb = variantOf ?? (control && proposed.verbFor?.(control, proposal.text)) ?? proposal.verb;
  const as = variantOf && proposal.verb;
  const plan = planTraitsOf({ do: verb }, verbs);
  const { intent } = plan;
  if (intent && !control) throw refusal(`There is no control ${proposal.number} on this page.`);
  if (plan.readsResult) {
    const fields = fieldsIn(proposal.text);
    const planned = { do: verb, as, fields, read: proposal.compared ? ('each run' as const) : undefined };
    return { planned, description: `${verb} ${fields.join(', ')}`, isLockable: true };
  }

  const found = control && (await lastingTarget(control, intent ?? 'click', sentence, { browser, deadline }));
  const dates = found?.dates ?? (plan.text && sentence.dateFormatIn(proposal.text));
  const planned: PlannedStep = {
    do: verb,
    as,
    on: found && writeTarget(found.target),
    with: textFor(plan, proposal, sentence.withDatesAs(dates)),
    dates,
  };
  // The popup that this click closes may not appear on the next run.
  const name = control?.name ?? '';
  if (intent === 'click' && vocabulary.is('dismiss', name) && !sentence.says(name)) planned.optional = true;

  const parts = [
    verb,
    control && (control.name ? quoted(control.name, 60) : `an unnamed ${control.role}`),
    as && `(${as})`,
    control?.context && `in ${quoted(control.context, 60)}`,
    planned.with !== undefined &&
      `${control ? 'with ' : ''}${quoted(plan.texts ? planned.with : proposal.text, 100)}`,
  ];
  const isChosen = proposal.compared || found?.isFixed === false || isTextChosen(planned, plan, sentence);
  return {
    planned,
    description: parts.filter(Boolean).join(' '),
    expect: clip(proposal.expect),
    // A pattern made from a secret would no longer be known for one.
    isLockable: !isChosen && !secrets.areIn(name),
  };
}
