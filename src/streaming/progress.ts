// Tells how far a streamed answer has come, from its text and from what the page has received since the last action.

import { goesFurther, samplesIn, samplesOf } from '../browser/streams/coverage.js';
import type { Delivery } from '../browser/streams/traffic.js';
import { lettersOf } from '../browser/streams/transcript.js';
import { SINGLE_RESPONSE_MS } from '../core/waits/steps.js';
import type { Change } from '../injected/activity/changes.js';

type Shown = Pick<Change, 'text' | 'changedAt'>;

export type Progress =
  | { is: 'broken'; by: Delivery; fault: string }
  /** `isOwn`: the action asked for it, so its silence is more likely a stall than an end. */
  | { is: 'open'; by: Delivery; isOwn: boolean }
  /** A socket has announced a job, and not yet its end. */
  | { is: 'working'; by: Delivery }
  /** `isSure`: the answer is known to come that way. */
  | { is: 'endless'; by: Delivery; isSure: boolean }
  /** `mayGoOn`: there is reason to give the page's timers longer. `last` is the stream that brought its end. */
  | { is: 'ended'; mayGoOn: boolean; last?: Delivery };

/** Texts have a few runs of letters in common by chance. */
const MIN_SHARE = 0.05;

export class Sources {
  private readonly own: Delivery[];

  constructor(
    private readonly all: Delivery[],
    private readonly actionAt: number,
  ) {
    this.own = all.filter((each) => each.since >= actionAt && !this.isEndless(each));
  }

  /** Whether a stream that the action asked for has brought the same text. */
  repeated(text: string): boolean {
    const samples = samplesOf(text);
    return this.own.some(
      (each) => isStreamed(each) && samplesIn(each, samples).length > 0.9 * samples.length,
    );
  }

  /** Whether the text was sent as the model's thinking, and not as its answer. */
  isThought(text: string): boolean {
    const samples = samplesOf(text);
    const hasMost = (texts: string[]) => samplesIn({ texts }, samples).length > samples.length / 2;
    return this.all.some(
      ({ texts, thoughts }) =>
        hasMost(thoughts) && !hasMost(texts.filter((each) => !thoughts.includes(each))),
    );
  }

  /** Whether a request has failed, which may be what a notice on the page is about. */
  get hasFault(): boolean {
    return this.own.some(({ fault }) => fault);
  }

  progressOf(answer: Shown | undefined): Progress {
    const samples = samplesOf(answer?.text ?? '');
    const { sources, share } = this.sourcesOf(samples);
    const rivals = this.own.filter(
      (each) => samplesIn(each, samples).length > 2 * MIN_SHARE * samples.length,
    );
    // What was sent while a socket was connecting again is lost.
    const replaced = this.all.filter(
      ({ kind, family, times, fault }) =>
        kind === 'socket' && fault && times.length > 0 && sources.some((each) => each.family === family),
    );
    const broken = brokenAmong([...sources, ...rivals, ...replaced]);
    if (broken) return broken;

    const streams = sources.filter(isStreamed);
    const open = streams.find((each) => each.isOpen && !this.isEndless(each));
    if (open) return { is: 'open', by: open, isOwn: this.own.includes(open) };
    const working = sources.find(isWorking);
    if (working) return { is: 'working', by: working };
    const finished = sources.filter((each) => hasFinishedJob(each, samples));
    const endless = sources.find((each) => this.isEndless(each) && !finished.includes(each));
    if (endless) {
      const isSure = !this.own.some(({ isOpen }) => isOpen);
      return { is: 'endless', by: endless, isSure };
    }
    if (answer && finished.length > 0 && streams.length === 0)
      return { is: 'ended', mayGoOn: finished.some((each) => goesFurther(each, answer.text)) };
    if (!answer || streams.length === 0) return this.withoutStream(answer, share);

    // One stream may hand over to another: thinking to answering, or one part to the next.
    const handover = Math.min(...streams.map(({ times }) => times.at(-1) ?? 0));
    const isResumed = ({ family }: Delivery) =>
      this.all.some(
        (each) => each.family === family && each.since < this.actionAt && !streams.includes(each),
      );
    const followUps = this.own.filter(
      (each) => each.since >= handover && !streams.includes(each) && !isResumed(each),
    );
    const isSibling = ({ family, isStream }: Delivery) =>
      isStream || streams.some((one) => one.family === family);
    const next = followUps.find(({ isOpen }) => isOpen);
    const brokenSibling = brokenAmong(followUps.filter(isSibling));
    if (brokenSibling) return brokenSibling;
    if (next) return { is: 'open', by: next, isOwn: true };
    const mayGoOn = streams.some((each) => each.awaitsTool || goesFurther(each, answer.text));
    return { is: 'ended', mayGoOn, last: lastOf(streams) };
  }

  /** The text came whole, is the page's own, or was sent in a form that cannot be read. */
  private withoutStream(answer: Shown | undefined, share: number): Progress {
    const streams = this.own.filter(isStreamed);
    // After a break, a page may clear the half answer and start a new heartbeat. That is no second try.
    const cut = streams.find(({ fault }) => fault);
    const isIdle = ({ family, times, kinds }: Delivery) =>
      cut && cut.family !== family && times.length > 0 && kinds.length === 0;
    const open = this.own.find((each) => each.isOpen && !isIdle(each));
    if (open) return { is: 'open', by: open, isOwn: true };
    const jobs = share < 0.5 ? this.all.filter(({ kind, job }) => kind === 'socket' && job) : [];
    const broken = brokenAmong([...(share < 0.5 && answer ? this.own : streams), ...jobs]);
    if (broken) return broken;
    const working = jobs.find(isWorking);
    if (working) return { is: 'working', by: working };
    const followsStream = streams.some(({ times: [first = Infinity] }) => first <= (answer?.changedAt ?? 0));
    const other = this.all.find((each) => !this.own.includes(each) && (each.isOpen || this.isEndless(each)));
    const doubt = share < 0.5 && !followsStream && (other ?? streams[0]);
    return doubt
      ? { is: 'endless', by: doubt, isSure: false }
      : { is: 'ended', mayGoOn: true, last: share < 0.5 ? lastOf(streams) : undefined };
  }

  /** The fewest deliveries that account for the text, with those that the action asked for tried first. */
  private sourcesOf(samples: string[]): { sources: Delivery[]; share: number } {
    const rankOf = (each: Delivery) => (this.own.includes(each) ? (isStreamed(each) ? 0 : 1) : 2);
    const candidates = this.all.map((delivery) => {
      // A receipt that repeats the question has not answered it.
      const echo = isStreamed(delivery) ? '' : lettersOf(delivery.sent + delivery.url.replaceAll('%20', ''));
      return { delivery, found: samplesIn(delivery, samples).filter((sample) => !echo.includes(sample)) };
    });
    candidates.sort((a, b) => rankOf(a.delivery) - rankOf(b.delivery) || b.found.length - a.found.length);
    const left = new Set(samples);
    const sources = candidates.flatMap(({ delivery, found }) => {
      if (found.filter((sample) => left.has(sample)).length <= MIN_SHARE * samples.length) return [];
      for (const sample of found) left.delete(sample);
      return delivery;
    });
    return { sources, share: samples.length === 0 ? 0 : 1 - left.size / samples.length };
  }

  /** A socket or a poll: its going quiet says nothing. */
  private isEndless(delivery: Delivery): boolean {
    if (delivery.kind === 'socket') return true;
    if (isStreamed(delivery)) return false;
    const repeats = this.all.filter(({ family, fault }) => family === delivery.family && !fault).length > 1;
    return repeats || delivery.isFromLoop || delivery.since < this.actionAt;
  }
}

function isStreamed({ kind, isStream, times, isOpen, fault }: Delivery): boolean {
  const isUnfinished = times.length > 0 && (isOpen || fault === 'broke off');
  return (
    kind !== 'socket' &&
    (isStream || isUnfinished || (times.at(-1) ?? 0) - (times[0] ?? 0) > SINGLE_RESPONSE_MS)
  );
}

function isWorking({ kind, job }: Delivery): boolean {
  return kind === 'socket' && job?.isOver === false;
}

/** Whether a job that is over brought the text. One that began in the middle of it was only a tool's. */
function hasFinishedJob({ kind, job }: Delivery, samples: string[]): boolean {
  if (kind !== 'socket' || !job?.isOver) return false;
  return samplesIn({ texts: job.before }, samples).length <= MIN_SHARE * samples.length;
}

function lastOf(streams: Delivery[]): Delivery | undefined {
  return streams.toSorted((a, b) => (a.times.at(-1) ?? 0) - (b.times.at(-1) ?? 0)).at(-1);
}

function brokenAmong(deliveries: Delivery[]): Progress | undefined {
  for (const by of deliveries) {
    const lacksEnd = by.isStream && by.expectsEnd && !by.isOpen;
    const failure = by.failure?.isFinal || !by.isOpen || by.job?.isOver ? by.failure?.fault : undefined;
    const fault = by.fault ?? failure ?? (lacksEnd ? 'closed before its end message' : undefined);
    if (fault) return { is: 'broken', by, fault };
  }
  return undefined;
}
