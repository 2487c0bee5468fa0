// From what a model said to a step that can be run, and whether that step may be locked.
import type { Control, Digest } from '../../browser/digest.js';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { PlannedStep, PlannedVerb } from '../../core/plan.js';
import type { Target } from '../../core/target.js';
import { clip, nameKey, quoted, withoutGloss } from '../../core/text.js';
import { hasValues } from '../../core/values/template.js';
import { writeTarget } from '../../core/written-target.js';
import { durableTarget } from '../../locate/durable.js';
import type { Proposal } from '../../model/plan.js';
import type { StepContext } from '../definition.js';
import { restsOnData } from './lockable.js';
import { MENU } from './menu.js';
import type { Sentence } from './sentence.js';

export interface Move {
  planned: PlannedStep;
  /** For the model's history. It names secrets, and never holds them. */
  told: string;
  /** Words that the model expects it to bring. */
  expect?: string;
  isLockable: boolean;
}

const DISMISSAL =
  /^(×|x|close|dismiss|no,? thanks|not now|maybe later|skip|got it|reject all|decline|关闭|跳过|我知道了|以后再说)$/i;

export const refusal = (why: string) => new TaskError('NOT_ALLOWED', why);

/** A name that only one control has outranks the number beside it. */
function controlOf({ name, number }: Proposal, { controls }: Digest): Control | undefined {
  const numbered = controls[number - 1];
  const named = name === '' ? [] : controls.filter((control) => nameKey(control.name) === nameKey(name));
  if (named.length === 0 || (numbered && named.includes(numbered))) return numbered;
  if (named.length === 1) return named[0];
  throw refusal(`Control ${number} is not called ${quoted(name)}, and several others are.`);
}

/** Models mix up the verbs that mean "set this control". */
function verbFor({ verb, text }: Proposal, control?: Control): PlannedVerb {
  if (!(verb in MENU) || !MENU[verb as PlannedVerb].help) throw refusal(`There is no verb ${quoted(verb)}.`);
  if (!control || !/^(click|fill|select|check|uncheck)$/.test(verb)) return verb as PlannedVerb;
  const { use, state } = control;
  if (use === 'toggle')
    return verb === 'uncheck' || (verb === 'click' && /^on\b/.test(state) && control.role !== 'radio')
      ? 'uncheck'
      : 'check';
  if (use === 'click') {
    if (verb === 'fill') throw refusal(`${quoted(control.name)} is a ${control.role}, and takes no text.`);
    return verb === 'select' && text !== '' && nameKey(text) !== nameKey(control.name) ? 'select' : 'click';
  }
  return verb === 'fill' || verb === 'select'
    ? use === 'fill' && verb === 'fill'
      ? 'fill'
      : 'select'
    : 'click';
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

function textFor(verb: PlannedVerb, { text }: Proposal, sentence: Sentence): string | undefined {
  if (verb === 'press')
    return MENU.press.texts?.find((key) => nameKey(key) === nameKey(text || 'Enter')) ?? text;
  if (verb !== 'select') return /^(fill|goto|search)$/.test(verb) ? sentence.typed(text) : undefined;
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
export async function toMove(
  proposal: Proposal,
  digest: Digest,
  sentence: Sentence,
  { visit }: StepContext,
  deadline: Deadline,
): Promise<Move> {
  if (proposal.verb === 'look' && proposal.text !== '') {
    const look = sentence.typed(proposal.text);
    const told = `click ${quoted(proposal.text, 100)}`;
    return { planned: { do: 'click', on: [{ look }] }, told, isLockable: !proposal.compared };
  }
  const takesControl = proposal.verb === 'press' || MENU[proposal.verb as PlannedVerb]?.intent !== undefined;
  const control = takesControl ? controlOf(proposal, digest) : undefined;
  const verb = verbFor(proposal, control);
  const { intent } = MENU[verb];
  if (intent && !control) throw refusal(`There is no control ${proposal.number} on this page.`);

  const found =
    control &&
    (await durableTarget(control.element, visit.tab, intent ?? 'click', deadline, landmarksOf(sentence)));
  const target = found && withValues(found.target, sentence);
  const planned: PlannedStep = {
    do: verb,
    on: target && writeTarget(target),
    with: textFor(verb, proposal, sentence),
  };
  // What a chance popup needed today, tomorrow's page may not.
  if (verb === 'click' && DISMISSAL.test(control?.name ?? '') && !sentence.says(control?.name ?? ''))
    planned.optional = true;

  const parts = [
    verb,
    control && (control.name ? quoted(control.name, 60) : `an unnamed ${control.role}`),
    control?.context && `in ${quoted(control.context, 60)}`,
    planned.with !== undefined &&
      `${control ? 'with ' : ''}${quoted(verb === 'press' ? planned.with : proposal.text, 100)}`,
  ];
  const isChosen = proposal.compared || found?.byPosition || restsOnData(planned, target, control, sentence);
  return {
    planned,
    told: parts.filter(Boolean).join(' '),
    expect: clip(proposal.expect),
    isLockable: !isChosen,
  };
}
