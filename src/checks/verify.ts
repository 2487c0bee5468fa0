import { readElements } from '../browser/queries/read.js';
import { takeScreenshot } from '../browser/screenshots/screenshot.js';
import { describeWrites } from '../core/requests/messages.js';
import { flag, optional, required, text } from '../core/shape.js';
import type { Spec } from '../core/spec.js';
import type { Check } from '../core/step.js';
import { type Target, target } from '../core/target.js';
import { clip, isBlank, quoted } from '../core/text.js';
import { renderTarget } from '../core/values/render.js';
import type { Evidence, Question, Verdict } from '../core/verdict.js';
import { fallbackNote, locate } from '../locate/find-element.js';
import { explainNotFound } from '../locate/not-found.js';
import { holds } from '../model/index.js';
import { type CheckContext, defineCheck } from './definition.js';
import { pageEvidence, progressEvidence } from './evidence.js';
import { wantedText } from './see.js';

export const VERIFY_FIELDS = {
  verify: required(
    text,
    'The model agrees with this claim and quotes the page or data, and taskrun finds the quote there.',
  ),
  in: optional(target, 'Show the model only this part of the page.'),
  look: optional(flag, 'Judge a screenshot too. No quote can be checked, and the reports say so.'),
};

/** The check that stands in for `accept` when a spec has none. */
export function goalCheck({ text, at }: NonNullable<Spec['goal']>): Check {
  return { kind: 'verify', args: { verify: text, isGoal: true }, at };
}

async function partEvidence(part: Target, context: CheckContext): Promise<Evidence[]> {
  const { browser, scope, deadline } = context;
  const chain = renderTarget(part, scope);
  const search = { tab: browser.tab, target: chain, intent: 'read', deadline, many: true } as const;
  const look = await locate(search);
  if (!look.found) throw await explainNotFound(search, look);
  const note = fallbackNote(chain, look.found);
  if (note) context.noteFallback(note);
  await look.found.elements[0].call(deadline, 'reveal');
  const values = await readElements(look.found.elements, {}, deadline);
  return [
    { label: 'Page text', text: values.map((value) => (value.isPassword ? '' : value.text)).join('\n') },
  ];
}

export function describeVerdict({ answer, reason, quote, claimedQuote }: Verdict, unquoted = false): string {
  const because = reason ? `: ${clip(reason, 300)}` : '';
  if (answer === 'unsure') return `that the model could not tell${because}`;
  if (quote) return `a ${answer}, quoting ${quoted(quote)}${answer === 'no' ? because : ''}`;
  if (answer === 'no' || unquoted) return `a ${answer}${because}`;
  return claimedQuote
    ? `a yes whose quote is not in the evidence, or is too short: ${quoted(claimedQuote)}`
    : 'a yes with no quote';
}

export const verify = defineCheck({
  key: 'verify',
  example: 'verify: The answer explains how tides work',
  fields: VERIFY_FIELDS,
  reads: 'model',
  label: (args) => `${'isGoal' in args ? 'goal' : 'verify'} ${args.verify}`,
  async observe(args, context) {
    const { browser, judge } = context;
    const claim = wantedText(args.verify, context);
    const expected = args.look
      ? 'a yes from the model'
      : 'a yes from the model, with a quote from the page or data';
    const whole = () =>
      'isGoal' in args && judge.start ? progressEvidence(judge.start, claim, context) : pageEvidence(context);
    const gathered = await (args.in ? partEvidence(args.in, context) : whole());
    const evidence = gathered.filter((each) => !isBlank(each.text));
    if (evidence.length === 0 && !args.look)
      return { holds: false, expected, actual: 'nothing to judge: the evidence is blank' };

    const image = args.look ? (await takeScreenshot(browser.tab)).jpeg : undefined;
    const question: Question =
      'isGoal' in args
        ? { kind: 'goal', claim, evidence, writes: describeWrites(browser.requests) }
        : { kind: 'claim', claim, evidence, image };
    const verdict = await judge.decide(args.verify, question);
    const { reason, quote, reused } = verdict;
    return {
      holds: holds(verdict, question),
      expected,
      actual: describeVerdict(verdict, args.look),
      judge: { reason: reason || undefined, quote, reused, unquoted: (args.look && !quote) || undefined },
    };
  },
});
