// `wait: { complete }`: a new answer, then the end of what fed it, then stillness.

import { retryIfGone } from '../browser/page/errors.js';
import type { TrafficSnapshot } from '../browser/streams/traffic.js';
import { type CheckOutcome, firstError, runChecks } from '../checks/evaluate.js';
import { TaskError } from '../core/errors.js';
import { checks, duration, object, optional, type Read, required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { counted } from '../core/text.js';
import { renderTarget } from '../core/values/render.js';
import { STREAM_STABLE_MS, STREAM_STALL_MS, TYPEWRITER_TIMER_MS } from '../core/waits/steps.js';
import { fallbackNote } from '../locate/locate.js';
import type { StepContext } from '../steps/context.js';
import { type Answer, answerAmong, matchesOf } from './answer.js';
import { Endings } from './end-messages.js';
import { type Progress, Sources } from './progress.js';

export const completion = object({
  complete: required(target, 'Wait until the streamed answer in this target has really ended.'),
  until: optional(checks, 'Where no end can be seen, as on a socket: what the page shows at the end.'),
  quiet: optional(duration, 'Where no end can be seen: take this long without a change for the end.'),
});

export type Completion = Read<typeof completion>;

const SAY_THE_END = 'add "until" with what the page shows at the end, or "quiet: 3s"';

export async function waitForCompletion(args: Completion, context: StepContext): Promise<void> {
  await new CompletionWatch(args, context).keep();
}

class CompletionWatch {
  private state = '';
  private stillSince = 0;
  private until: CheckOutcome[] = [];
  private hasUntilTurned = false;

  constructor(
    private readonly args: Completion,
    private readonly context: StepContext,
  ) {}

  async keep(): Promise<void> {
    const { browser, scope, deadline } = this.context;
    const { tab } = browser;
    const chain = renderTarget(this.args.complete, scope);
    const look = tab.traffic.follow(tab.traffic.actionAt);
    const endings = new Endings(this.context);
    let lack: string | undefined;
    do {
      const lookedAt = performance.now();
      // In this order, whatever the text shows has been delivered by the time that deliveries are read.
      const matches = await retryIfGone(deadline, () => matchesOf(tab, chain, deadline));
      const sighting = await retryIfGone(deadline, () => look(deadline));
      const sources = new Sources(sighting.deliveries, tab.traffic.actionAt);
      const answer = answerAmong(matches, sources);
      const standing = endings.applyTo(sources.standingOf(answer));
      const untilLacks = await this.lookAtUntil();

      const state = JSON.stringify([answer?.text, answer?.isBusy, standing.is, untilLacks === undefined]);
      if (state !== this.state) [this.state, this.stillSince] = [state, performance.now()];
      const stillFor = lookedAt - this.stillSince;
      this.refuseHopeless(standing, answer, stillFor >= this.stillness(standing, sighting));
      lack = answer
        ? (this.lackOfEnd(standing, stillFor) ??
          untilLacks ??
          this.lackOfRest(answer, standing, sighting, stillFor))
        : lackOfAnswer(matches.flat().length, standing, sighting);
      if (answer && !lack) {
        this.refuseHopeless(byLastWord(standing, sighting), answer, true);
        const note = fallbackNote(chain, answer);
        if (note) this.context.noteFallback(note);
        tab.completed.keep(answer);
        endings.learn(standing);
        tab.settler.noteWait();
        break;
      }
    } while (await deadline.poll());
    this.context.report.addChecks(this.until);
    if (lack)
      throw new TaskError('TIMEOUT', `Waited ${deadline} for ${this.name} to be complete, but ${lack}.`);
  }

  private get name(): string {
    return this.context.scope.label(describeTarget(this.args.complete));
  }

  private get namesEnd(): boolean {
    return this.args.until !== undefined || this.args.quiet !== undefined;
  }

  private async lookAtUntil(): Promise<string | undefined> {
    const { context } = this;
    if (!this.args.until) return undefined;
    // The spec says what ready means, so a stream that stays open is not held against a check for absence.
    context.browser.tab.settler.noteWait();
    const once: StepContext = Object.create(context, { deadline: { value: context.deadline.within(0) } });
    this.until = await runChecks(this.args.until, once);
    const error = firstError(this.until);
    if (error?.status === 'error' && error.code !== 'NOT_SETTLED') throw error;
    this.hasUntilTurned ||= error !== undefined;
    return error && `its "until" did not hold: ${error.message}`;
  }

  /** Fails before the deadline where waiting cannot help. A page that is still at work may yet try again. */
  private refuseHopeless(standing: Progress, answer: Answer | undefined, isStill: boolean): void {
    if (standing.is === 'broken' && isStill) {
      const shown = answer ? ` after ${counted(answer.text.length, 'character')}` : '';
      const message = `${this.name} is not complete${shown}: ${standing.by.name} ${standing.fault}.`;
      throw new TaskError('STREAM_BROKEN', message, { expected: 'a whole answer', actual: standing.fault });
    }
    if (standing.is === 'endless' && standing.isSure && !this.namesEnd) {
      const way = standing.by.kind === 'socket' ? standing.by.name : `polling ${standing.by.name}`;
      throw new TaskError(
        'CHECK_ERROR',
        `${this.name} is fed by ${way}, where no end can be seen: ${SAY_THE_END}.`,
      );
    }
  }

  private lackOfEnd(standing: Progress, stillFor: number): string | undefined {
    if (standing.is === 'ended') return undefined;
    const { name, owesEnd } = standing.by;
    if (standing.is === 'broken') return `${name} ${standing.fault}`;
    const mayBeStalled = !this.hasUntilTurned && stillFor < this.atMostHalf(STREAM_STALL_MS);
    if (standing.is === 'endless') {
      if (!this.namesEnd) return `nothing was seen to bring it and end. If ${name} feeds it, ${SAY_THE_END}`;
      const isTold = this.args.quiet !== undefined || standing.by.hasEnd;
      return mayBeStalled && !isTold ? 'its "until" had held from the start, which shows no end' : undefined;
    }
    if (owesEnd) return `${name} had not sent its end message`;
    if (!this.namesEnd) return `${name} had not ended. Raise the timeout; if it never ends, ${SAY_THE_END}`;
    return standing.isOwn && mayBeStalled ? `${name} had not ended` : undefined;
  }

  private lackOfRest(answer: Answer, standing: Progress, sighting: TrafficSnapshot, stillFor: number) {
    if (answer.isBusy) return 'it was still marked as busy';
    const quiet = standing.is === 'ended' && !standing.mayGoOn ? 0 : (this.args.quiet ?? 0);
    return stillFor < Math.max(quiet, this.stillness(standing, sighting))
      ? 'it was still changing'
      : undefined;
  }

  /** Long enough for every timer that may be typing the answer to have had its turn. */
  private stillness(standing: Progress, sighting: TrafficSnapshot): number {
    const limit =
      standing.is === 'ended' && standing.mayGoOn ? TYPEWRITER_TIMER_MS.patient : TYPEWRITER_TIMER_MS.usual;
    const { actionAt } = this.context.browser.tab.traffic;
    const timers = sighting.timers.filter(
      ({ origin, delay }) => origin >= actionAt && delay <= this.atMostHalf(limit),
    );
    return STREAM_STABLE_MS + Math.max(0, ...timers.map(({ delay }) => delay));
  }

  private atMostHalf(ms: number): number {
    return Math.min(ms, this.context.deadline.ms / 2);
  }
}

/** What stays open has had its last word once the spec's own end has come. */
function byLastWord(standing: Progress, { deliveries }: TrafficSnapshot): Progress {
  if (standing.is === 'ended') return standing;
  const by = deliveries.findLast(({ family, times }) => family === standing.by.family && times.length > 0);
  return by?.failure ? { is: 'broken', by, fault: by.failure.fault } : standing;
}

function lackOfAnswer(count: number, standing: Progress, { deliveries }: TrafficSnapshot): string {
  const lack =
    count === 0
      ? 'nothing visible matched it'
      : `no new text had come in its ${counted(count, 'match', 'matches')} since the last action`;
  if (standing.is === 'open') return `${lack}, and ${standing.by.name} had not ended`;
  const failed = deliveries.find(({ fault }) => fault);
  return failed ? `${lack}, and ${failed.name} ${failed.fault}` : lack;
}
