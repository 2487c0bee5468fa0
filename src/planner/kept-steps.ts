// The steps that a later run should take: all that had an effect, however they were reported.

import type { PlannedStep } from '../core/plan.js';
import type { Sent } from '../core/requests/refused-writes.js';
import { hasPhrase } from '../core/text.js';
import type { Use } from '../injected/digest/uses.js';
import type { StepSecrets } from '../steps/context.js';
import type { ProposedStep } from './proposals.js';
import type { PageState } from './repeat-guard.js';
import type { Sentence } from './sentence.js';

/** What came of a step. */
export interface Taken {
  hasFailed: boolean;
  sent: Sent;
  use?: Use;
  /** Set where the page was looked at. */
  before?: PageState;
  after?: PageState;
}

export class KeptSteps {
  readonly steps: PlannedStep[] = [];
  /** Failed steps that only changed their own control, which a later step may set afresh. */
  private readonly spoilt = new Set<PlannedStep>();

  constructor(
    private readonly sentence: Sentence,
    private readonly secrets: StepSecrets,
  ) {}

  add({ planned, isLockable, expect }: ProposedStep, { hasFailed, sent, use, before, after }: Taken): void {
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
      Object.assign(step, effectOf(expect, before, after, sentence));

    const holdsSecret = this.secrets.areIn(
      JSON.stringify([step.on, step.see, step.url, step.fields, step.with?.replace(/\$\{.*?\}/g, '')]),
    );
    const kept: PlannedStep = isLockable && !holdsSecret ? step : { do: step.do, chosen: 'each run' };
    // There is one result, so only the last reading of it counts.
    this.drop((earlier) =>
      planned.fields ? earlier.fields !== undefined : this.isReplaced(earlier, planned),
    );
    if (hasFailed && planned.with !== undefined && sent !== 'write') this.spoilt.add(kept);
    steps.push(kept);
  }

  private isReplaced(earlier: PlannedStep, later: PlannedStep): boolean {
    return (
      this.spoilt.has(earlier) &&
      later.with !== undefined &&
      JSON.stringify(earlier.on) === JSON.stringify(later.on)
    );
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
