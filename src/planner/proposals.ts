// From what a model said to a step that can be run, and whether that step may be locked.

import type { Control, Digest } from '../browser/queries/digest.js';
import type { Deadline } from '../core/deadline.js';
import type { PlannedStep } from '../core/plan.js';
import type { Target } from '../core/target.js';
import { writeTarget } from '../core/target.js';
import { clip, nameKey, quoted, withoutGloss } from '../core/text.js';
import { hasValues } from '../core/values/template.js';
import { vocabulary } from '../core/words/index.js';
import { generateTarget } from '../locate/generate-target.js';
import type { Proposal } from '../model/plan.js';
import type { StepContext } from '../steps/context.js';
import type { PlanTraits } from '../steps/traits.js';
import { dependsOnData } from './lockable.js';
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

/** A fallback that lacks the task's value would find the same element whatever the value is. */
function withValues(target: Target, sentence: Sentence): Target {
  const name = (text?: string) => (text === undefined || text.includes('${') ? text : sentence.named(text));
  const entries = target.map((entry) => ({
    ...entry,
    value: /^(label|placeholder|text)$/.test(entry.by) ? (name(entry.value) ?? '') : entry.value,
    name: name(entry.name),
    has: name(entry.has),
    within: entry.within && withValues(entry.within, sentence),
  }));
  const templated = entries.filter((entry) => hasValues(JSON.stringify(entry)));
  return templated.length > 0 ? templated : entries;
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

/** What tells one row from the next, in the task's own words: its values, quotations, names and codes. */
function landmarksOf({ values, literal }: Sentence): string[] {
  const marked =
    literal.match(/(?<=["“「])[^"”」\n]+(?=["”」])|(?<=\s)(?:\p{Lu}[\p{L}\d-]+ ?)+|[\w.@-]*\d[\w.@-]*\w/gu) ??
    [];
  return [
    ...values.flatMap(({ text, isSecret }) => (isSecret ? [] : text)),
    ...marked.map((each) => each.trim()),
  ];
}

/** Throws NOT_ALLOWED, with a reason that the model can act on, for a proposal that makes no sense. */
export async function toProposedStep(
  proposal: Proposal,
  digest: Digest,
  sentence: Sentence,
  { browser, task: { verbs } }: StepContext,
  deadline: Deadline,
): Promise<ProposedStep> {
  if (proposal.verb === 'look' && proposal.text !== '') {
    const look = sentence.typed(proposal.text);
    const description = `click ${quoted(proposal.text, 100)}`;
    return { planned: { do: 'click', on: [{ look }] }, description, isLockable: !proposal.compared };
  }
  const proposed = verbs.get(proposal.verb)?.plan;
  if (!proposed?.help) throw refusal(`There is no verb ${quoted(proposal.verb)}.`);
  const control =
    verbs.get(proposal.verb)?.needsFocus || proposed.intent ? controlOf(proposal, digest) : undefined;
  const verb = (control && proposed.verbFor?.(control, proposal.text)) ?? proposal.verb;
  const plan = planTraitsOf({ do: verb }, verbs);
  const { intent } = plan;
  if (intent && !control) throw refusal(`There is no control ${proposal.number} on this page.`);

  const found =
    control &&
    (await generateTarget(control.element, browser.tab, intent ?? 'click', deadline, landmarksOf(sentence)));
  const target = found && withValues(found.target, sentence);
  const planned: PlannedStep = {
    do: verb,
    on: target && writeTarget(target),
    with: textFor(plan, proposal, sentence),
  };
  // The popup that this click closes may not appear on the next run.
  const name = control?.name ?? '';
  if (intent === 'click' && vocabulary.is('dismiss', name) && !sentence.says(name)) planned.optional = true;

  const parts = [
    verb,
    control && (control.name ? quoted(control.name, 60) : `an unnamed ${control.role}`),
    control?.context && `in ${quoted(control.context, 60)}`,
    planned.with !== undefined &&
      `${control ? 'with ' : ''}${quoted(plan.texts ? planned.with : proposal.text, 100)}`,
  ];
  const isChosen =
    proposal.compared || found?.byPosition || dependsOnData(planned, plan, target, control, sentence);
  return {
    planned,
    description: parts.filter(Boolean).join(' '),
    expect: clip(proposal.expect),
    isLockable: !isChosen,
  };
}
