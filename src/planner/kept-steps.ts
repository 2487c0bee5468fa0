// The steps that a later run should take: all that had an effect, however they were reported.

import type { PlannedStep } from '../core/plan.js';
import type { Sent } from '../core/requests/refused-writes.js';
import { hasPhrase } from '../core/text.js';
import { namesIn } from '../core/values/template.js';
import type { Use } from '../injected/digest/uses.js';
import { Values } from '../lock/index.js';
import type { StepSecrets } from '../steps/context.js';
import type { ProposedStep } from './proposals.js';
import type { PageState } from './repeat-guard.js';
import type { Sentence } from './sentence.js';

/** What came of a step. */
export interface Taken {
  hasFailed: boolean;
  sent: Sent;
  /** Which answer of the model's it came from. */
  turn: number;
  use?: Use;
  /** Set where the page was looked at. */
  before?: PageState;
  after?: PageState;
}

const isSameTarget = (one: PlannedStep, other: PlannedStep) =>
  JSON.stringify(one.on) === JSON.stringify(other.on);

function hasOnlyGrown(before: PageState, after: PageState): boolean {
  return before.form === after.form && before.text.split('\n').every((line) => after.text.includes(line));
}

export class KeptSteps {
  readonly steps: PlannedStep[] = [];
  /** Steps that the model chooses on each run, as it chose them this time. */
  readonly chosen: PlannedStep[] = [];
  /** Failed steps that only changed their own control, which a later step may set afresh. */
  private readonly spoilt = new Set<PlannedStep>();

  /** Clicks to which the page only added some words, as in "Choose a size". */
  private readonly unanswered = new Set<PlannedStep>();
  /** Writes that were answered in that way, with those words. */
  private readonly remarked: { step: PlannedStep; turn: number; words: string[] }[] = [];
  /** A write may have been turned down and made again. Replayed, both might go through. */
  isDoubtful = false;

  constructor(
    private readonly sentence: Sentence,
    private readonly secrets: StepSecrets,
  ) {}

  add(
    { planned, isLockable, expect }: ProposedStep,
    { hasFailed, sent, turn, use, before, after }: Taken,
  ): void {
    const { sentence, steps } = this;
    const step = { ...planned };
    const offset = step.with ? sentence.written.indexOf(step.with) : -1;
    if (use?.field === 'password' && step.with && !step.with.includes('${') && offset >= 0) {
      step.fromGoal = `${offset}+${step.with.length}`;
      step.with = undefined;
    }
    if (hasFailed) Object.assign(step, { see: undefined, url: undefined });
    // After a choice, what comes up may be that choice's own data.
    else if (before && after && !steps.some(({ chosen }) => chosen))
      Object.assign(step, effectOf(this.lasting(expect), before, after, sentence));

    const holdsSecret = this.secrets.areIn(
      JSON.stringify([step.on, step.see, step.url, step.fields, step.with?.replace(/\$\{.*?\}/g, '')]),
    );
    const kept: PlannedStep = isLockable && !holdsSecret ? step : { do: step.do, chosen: 'each run' };
    if (kept.chosen) this.chosen.push(step);
    // There is one result, so only the last reading of it counts.
    this.drop((earlier) =>
      planned.fields ? earlier.fields !== undefined : this.isReplaced(earlier, planned),
    );
    // The same click has now gone through, so the page had turned the earlier one down. Replayed, both might.
    const last = steps.at(-1);
    if (sent === 'write')
      this.drop(
        (earlier) => earlier !== last && this.unanswered.has(earlier) && isSameTarget(earlier, planned),
      );
    if (sent === 'write')
      this.isDoubtful ||= this.remarked.some(
        (earlier) =>
          earlier.turn !== turn &&
          isSameTarget(earlier.step, planned) &&
          earlier.words.some((line) => !after?.text.includes(line)),
      );
    if (planned.with === undefined && before && after && hasOnlyGrown(before, after)) {
      const words = after.text.split('\n').filter((line) => !before.text.includes(line));
      if (sent === 'nothing') this.unanswered.add(kept);
      if (sent === 'write') this.remarked.push({ step: planned, turn, words });
    }
    if (hasFailed && planned.with !== undefined && sent !== 'write') this.spoilt.add(kept);
    steps.push(kept);
  }

  /** Words that hold a value which the sentence does not name would be right for this task only. */
  private lasting(words: string | undefined): string | undefined {
    const { sentence, secrets } = this;
    const template = words && new Values(sentence.scope, [], secrets.redact).template(words);
    return template && namesIn(template).every((name) => sentence.valueOf(name)) ? words : undefined;
  }

  private isReplaced(earlier: PlannedStep, later: PlannedStep): boolean {
    return this.spoilt.has(earlier) && later.with !== undefined && isSameTarget(earlier, later);
  }

  private drop(isDropped: (step: PlannedStep) => boolean): void {
    this.steps.splice(0, Infinity, ...this.steps.filter((step) => !isDropped(step)));
  }
}

/** What a replay can check with no model: the words that the model predicted, and a path with no data in it. */
function effectOf(expect: string | undefined, before: PageState, after: PageState, sentence: Sentence) {
  const see =
    expect && hasPhrase(after.text, expect) && !hasPhrase(before.text, expect)
      ? sentence.named(expect)
      : undefined;
  const [from, to] = [before, after].map(({ url }) => (/^https?:/.test(url) ? new URL(url).pathname : ''));
  const isPlain = to !== from && /^[a-z/_.-]+$/i.test(to ?? '') && sentence.values.length === 0;
  const isData = see !== undefined && /\d/.test(see.replace(/\$\{.*?\}/g, ''));
  return { see: isData ? undefined : see, url: isPlain ? to : undefined };
}
