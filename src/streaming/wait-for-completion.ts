// `wait: { complete }`: waits for a new answer, then for its stream to end, then for its text to stop changing.

import { retryIfGone } from '../browser/page/errors.js';
import type { TrafficSnapshot } from '../browser/streams/traffic.js';
import { type CheckOutcome, firstError, runChecks } from '../checks/evaluate.js';
import { TaskError } from '../core/errors.js';
import { checks, duration, object, optional, type Read, required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { counted, quoted } from '../core/text.js';
import { renderTarget } from '../core/values/render.js';
import { STREAM_STABLE_MS, STREAM_STALL_MS, TYPEWRITER_TIMER_MS } from '../core/waits/steps.js';
import { fallbackNote } from '../locate/find-element.js';
import type { StepContext } from '../steps/context.js';
import { type Answer, answerAmong, candidatesFor } from './answer.js';
import { EndMessages } from './end-messages.js';
import { withNetworkFaults } from './network-faults.js';
import { type Progress, Sources } from './progress.js';
import { shownError } from './shown-error.js';

export const completion = object({
  complete: required(target, 'Wait until the streamed answer in this target has ended.'),
  until: optional(
    checks,
    'Checks that hold once the answer has ended. Use it when the stream has no clear end, as on a WebSocket.',
  ),
  quiet: optional(
    duration,
    'Treat the answer as ended after this long without a change. Use it when the stream has no clear end.',
  ),
});

export type Completion = Read<typeof completion>;

const END_ADVICE = 'add "until" with what the page shows at the end, or "quiet: 3s"';

export async function waitForCompletion(args: Completion, context: StepContext): Promise<void> {
  await new CompletionWaiter(args, context).wait();
}

class CompletionWaiter {
  private state = '';
  private stableSince = 0;
  private until: CheckOutcome[] = [];
  private hasUntilFailed = false;

  constructor(
    private readonly args: Completion,
    private readonly context: StepContext,
  ) {}

  async wait(): Promise<void> {
    const { browser, scope, deadline } = this.context;
    const { tab } = browser;
    const chain = renderTarget(this.args.complete, scope);
    const look = tab.traffic.follow(tab.traffic.actionAt);
    const endMessages = new EndMessages(this.context);
    let reason: string | undefined;
    tab.reply = undefined;
    do {
      const lookedAt = performance.now();
      const { entries, traffic, sources, answer } = await retryIfGone(deadline, async () => {
        // In this order, whatever the text shows has been delivered by the time that deliveries are read.
        const entries = await candidatesFor(tab, chain, deadline);
        const traffic = await look(deadline);
        traffic.deliveries = withNetworkFaults(
          traffic.deliveries,
          tab.requests.log.entries,
          tab.traffic.actionAt,
        );
        const sources = new Sources(traffic.deliveries, tab.traffic.actionAt);
        const answer = await answerAmong(entries, sources, tab.traffic.actionAt, deadline);
        return { entries, traffic, sources, answer };
      });
      const progress = endMessages.applyTo(sources.progressOf(answer));
      const untilFailure = await this.checkUntil();

      const state = JSON.stringify([answer?.text, answer?.isBusy, progress.is, untilFailure === undefined]);
      if (state !== this.state) [this.state, this.stableSince] = [state, performance.now()];
      const stableFor = lookedAt - this.stableSince;
      this.failIfHopeless(progress, answer, stableFor >= this.stableTime(progress, traffic));
      reason = answer
        ? (this.whyNotEnded(progress, stableFor) ??
          untilFailure ??
          this.whyNotStable(answer, progress, traffic, stableFor))
        : whyNoAnswer(entries.flatMap(({ matches }) => matches).length, progress, traffic);
      if (answer && !reason) {
        this.failIfHopeless(withLastFailure(progress, traffic), answer, true);
        await this.failIfPageShowsError(answer, progress, sources);
        const note = fallbackNote(chain, answer);
        if (note) this.context.noteFallback(note);
        const entry = chain[answer.winner];
        tab.reply = entry && { ...answer.reply, entry };
        endMessages.learn(progress);
        tab.settler.noteWait();
        break;
      }
    } while (await deadline.poll());
    this.context.report.addChecks(this.until);
    if (reason)
      throw new TaskError('TIMEOUT', `Waited ${deadline} for ${this.name} to be complete, but ${reason}.`);
  }

  private get name(): string {
    return this.context.scope.label(describeTarget(this.args.complete));
  }

  private get namesEnd(): boolean {
    return this.args.until !== undefined || this.args.quiet !== undefined;
  }

  private async checkUntil(): Promise<string | undefined> {
    const { context } = this;
    if (!this.args.until) return undefined;
    // The spec says what ready means, so a stream that stays open is not held against a check for absence.
    context.browser.tab.settler.noteWait();
    const once: StepContext = Object.create(context, { deadline: { value: context.deadline.within(0) } });
    this.until = await runChecks(this.args.until, once);
    const error = firstError(this.until);
    if (error?.status === 'error' && error.code !== 'NOT_SETTLED') throw error;
    this.hasUntilFailed ||= error !== undefined;
    return error && `its "until" did not hold: ${error.message}`;
  }

  /** Fails before the deadline where waiting cannot help. A page that is still at work may yet try again. */
  private failIfHopeless(progress: Progress, answer: Answer | undefined, isStable: boolean): void {
    if (progress.is === 'broken' && isStable) throw this.broken(answer, progress.by.name, progress.fault);
    if (progress.is === 'endless' && progress.isSure && !this.namesEnd) {
      const way = progress.by.kind === 'socket' ? progress.by.name : `polling ${progress.by.name}`;
      throw new TaskError(
        'CHECK_ERROR',
        `${this.name} is fed by ${way}, where no end can be seen: ${END_ADVICE}.`,
      );
    }
  }

  private async failIfPageShowsError(answer: Answer, progress: Progress, sources: Sources): Promise<void> {
    // The stream has said that it is whole, so an error on the page is about the other request that failed.
    if (progress.is === 'ended' && progress.last?.hasEnd && sources.hasFault) return;
    const error = await shownError(this.context.browser.tab, answer, this.context.deadline);
    if (error) throw this.broken(answer, 'the page', `said ${quoted(error, 200)}`);
  }

  private broken(answer: Answer | undefined, witness: string, fault: string): TaskError {
    const shown = answer ? ` after ${counted(answer.text.length, 'character')}` : '';
    const message = `${this.name} is not complete${shown}: ${witness} ${fault}.`;
    return new TaskError('STREAM_BROKEN', message, { expected: 'a whole answer', actual: fault });
  }

  private whyNotEnded(progress: Progress, stableFor: number): string | undefined {
    if (progress.is === 'ended') return undefined;
    const { name, expectsEnd } = progress.by;
    if (progress.is === 'broken') return `${name} ${progress.fault}`;
    if (progress.is === 'working') {
      // The site may end its jobs under a name that is not known here.
      const isTold = this.hasUntilFailed || (this.namesEnd && progress.by.hasEnd);
      return isTold ? undefined : `${name} had not sent its end message`;
    }
    const mayBeStalled = !this.hasUntilFailed && stableFor < this.atMostHalf(STREAM_STALL_MS);
    if (progress.is === 'endless') {
      if (!this.namesEnd) return `nothing was seen to bring it and end. If ${name} feeds it, ${END_ADVICE}`;
      const isTold = this.args.quiet !== undefined || progress.by.hasEnd;
      return mayBeStalled && !isTold ? 'its "until" had held from the start, which shows no end' : undefined;
    }
    if (expectsEnd) return `${name} had not sent its end message`;
    if (!this.namesEnd) return `${name} had not ended. Raise the timeout; if it never ends, ${END_ADVICE}`;
    return progress.isOwn && mayBeStalled ? `${name} had not ended` : undefined;
  }

  private whyNotStable(answer: Answer, progress: Progress, traffic: TrafficSnapshot, stableFor: number) {
    if (answer.isBusy) return 'it was still marked as busy';
    const quiet = progress.is === 'ended' && !progress.mayGoOn ? 0 : (this.args.quiet ?? 0);
    return stableFor < Math.max(quiet, this.stableTime(progress, traffic))
      ? 'it was still changing'
      : undefined;
  }

  /** Long enough for every timer that may be typing the answer to have had its turn. */
  private stableTime(progress: Progress, traffic: TrafficSnapshot): number {
    const limit =
      progress.is === 'ended' && progress.mayGoOn ? TYPEWRITER_TIMER_MS.patient : TYPEWRITER_TIMER_MS.usual;
    const { actionAt } = this.context.browser.tab.traffic;
    const timers = traffic.timers.filter(
      ({ origin, delay }) => origin >= actionAt && delay <= this.atMostHalf(limit),
    );
    return STREAM_STABLE_MS + Math.max(0, ...timers.map(({ delay }) => delay));
  }

  private atMostHalf(ms: number): number {
    return Math.min(ms, this.context.deadline.ms / 2);
  }
}

/** Once the spec's own end condition holds, a failure in the last message of an open stream is final. */
function withLastFailure(progress: Progress, { deliveries }: TrafficSnapshot): Progress {
  if (progress.is === 'ended') return progress;
  const by = deliveries.findLast(({ family, times }) => family === progress.by.family && times.length > 0);
  return by?.failure ? { is: 'broken', by, fault: by.failure.fault } : progress;
}

function whyNoAnswer(count: number, progress: Progress, { deliveries }: TrafficSnapshot): string {
  const reason =
    count === 0
      ? 'nothing visible matched it'
      : `no new text had come in its ${counted(count, 'match', 'matches')} since the last action`;
  if (progress.is === 'open' || progress.is === 'working')
    return `${reason}, and ${progress.by.name} had not ended`;
  const failed = deliveries.find(({ fault }) => fault);
  return failed ? `${reason}, and ${failed.name} ${failed.fault}` : reason;
}
