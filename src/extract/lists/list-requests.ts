import { samplesIn, samplesOf } from '../../browser/streams/coverage.js';
import type { Delivery, TrafficSnapshot } from '../../browser/streams/traffic.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { isSameSite } from '../../core/hosts.js';
import { quoted } from '../../core/text.js';
import { LIST_STABLE_MS, LIST_TIMER_MS } from '../../core/waits/steps.js';
import { vocabulary } from '../../core/words/index.js';

/** Identifies a request, without the timestamps that only bypass caches. */
const askedFor = ({ url, sent }: Delivery) => `${url.replace(/\d{10,}/g, '')} ${sent}`;

/** Rows that came between two times. */
interface Arrival {
  rows: { text: string }[];
  after: number;
  until: number;
}

/** Watches the requests that bring a list's rows, so that one which fails or stalls is not taken for its end. */
export class ListRequests {
  private readonly follow: (deadline: Deadline) => Promise<TrafficSnapshot>;
  private readonly actionAt: number;
  private readonly startedAt = Date.now();
  private progressAt = 0;
  private roundAt = 0;
  /** The families of requests that have brought rows, and whether any did after the list's first view. */
  private readonly sources = new Set<string>();
  private knowsSource = false;
  private lines = new Set<string>();
  /** The rows whose source has not been looked for yet, and how many requests the log had at the last look. */
  private readonly arrivals: Arrival[] = [];
  private logged = 0;

  constructor(private readonly tab: Tab) {
    this.actionAt = tab.traffic.actionAt;
    this.follow = tab.traffic.follow(this.actionAt);
  }

  async beginRound(deadline: Deadline): Promise<void> {
    if (this.roundAt === 0) this.lines = new Set((await this.tab.text(deadline)).split('\n'));
    this.roundAt = Date.now();
  }

  async noteRows(rows: { text: string }[], deadline: Deadline): Promise<void> {
    if (rows.length === 0) return;
    this.arrivals.push({ rows, after: this.progressAt, until: Date.now() });
    this.progressAt = this.roundAt;
    for (const line of rows.flatMap(({ text }) => text.split('\n'))) this.lines.add(line);
    // The page keeps only its latest requests. While it makes none, they can be looked at later.
    if (this.tab.requests.log.entries.length !== this.logged) await this.look(deadline);
  }

  private async look(deadline: Deadline): Promise<TrafficSnapshot> {
    this.logged = this.tab.requests.log.entries.length;
    const snapshot = await this.follow(deadline);
    for (const arrival of this.arrivals.splice(0)) this.findSources(arrival, snapshot.deliveries);
    return snapshot;
  }

  private findSources({ rows, after, until }: Arrival, deliveries: Delivery[]): void {
    const timely = deliveries.filter(({ since, endedAt = after }) => endedAt >= after && since <= until);
    if (timely.length === 0) return;
    // A row is put together from several values, so its words are looked for one by one.
    const samples = [...new Set(rows.flatMap(({ text }) => text.split(/\s+/)))]
      .filter(({ length }) => length > 1)
      .slice(0, 60)
      .flatMap((word) => samplesOf(word).slice(0, 1));
    for (const each of timely) {
      if (samplesIn(each, samples).length <= samples.length / 3) continue;
      this.sources.add(each.family);
      this.knowsSource ||= each.since >= this.startedAt;
    }
  }

  /** Waits until nothing is left that could bring rows. With `seenOnly`, it ends at once if no such work is seen. */
  async waitForIdle(deadline: Deadline, { seenOnly = false } = {}): Promise<void> {
    let since = performance.now();
    for (;;) {
      const stableFor = performance.now() - since;
      const { deliveries, timers } = await this.look(deadline);
      const relevant = deliveries.filter((each) => this.isRelevant(each));
      const open = relevant.find(({ isOpen, kind }) => isOpen && kind === 'request');
      const delays = timers.flatMap(({ delay, isLoop, origin }) => {
        const limit = LIST_TIMER_MS[isLoop ? 'loop' : origin < this.startedAt ? 'earlier' : 'own'];
        return origin >= this.actionAt && delay <= Math.min(limit, deadline.ms * 0.8) ? delay : [];
      });
      const isPushed = relevant.some(({ kind }) => kind !== 'request');
      if (seenOnly && relevant.length + delays.length === 0) break;
      if (open) since = performance.now();
      else if (stableFor >= Math.max(0, ...delays) + LIST_STABLE_MS[isPushed ? 'socket' : 'usual']) break;
      if (await deadline.poll()) continue;
      if (open) throw new TaskError('NOT_SETTLED', `${open.name} had not answered after ${deadline}.`);
      break;
    }
  }

  /** Whether the site has answered since the round began, and whether the page has set a timer since. */
  async sinceRound(deadline: Deadline): Promise<{ wasAnswered: boolean; hasTimer: boolean }> {
    const { deliveries, timers } = await this.look(deadline);
    return {
      wasAnswered: deliveries.some(
        (each) => each.since >= this.roundAt && !each.isOpen && this.isRelevant(each),
      ),
      hasTimer: timers.some(({ origin }) => origin >= this.roundAt),
    };
  }

  /** `isBarren`: the last try brought no rows, so a new error message on the page counts too. */
  async requireNoFailure(deadline: Deadline, foundNothing: boolean): Promise<void> {
    const { deliveries } = await this.look(deadline);
    const wasRetried = (failed: Delivery) =>
      deliveries.some(
        (each) => each.since > failed.since && !each.fault && askedFor(each) === askedFor(failed),
      );
    const failed = deliveries.find((each) => each.fault && this.isRelevant(each) && !wasRetried(each));
    if (failed) throw new TaskError('LIST_INCOMPLETE', `${failed.name} ${failed.fault}.`);
    const lines = foundNothing && this.roundAt > 0 ? (await this.tab.text(deadline)).split('\n') : [];
    const errorLine = lines.find(
      (line) => line.length < 200 && !this.lines.has(line) && vocabulary.has('listError', line),
    );
    if (errorLine) throw new TaskError('LIST_INCOMPLETE', `The page says ${quoted(errorLine)}.`);
  }

  /** Until it is known what brings more rows, any request to the site may be the one. */
  private isRelevant({ family, since, kind, isStream, url }: Delivery): boolean {
    if (this.sources.has(family)) return true;
    const isCandidate = !this.knowsSource && since >= Math.max(this.startedAt, this.progressAt);
    return (
      isCandidate &&
      kind === 'request' &&
      !isStream &&
      this.tab.page.frames().some((frame) => isSameSite(frame.url(), url))
    );
  }
}
