import type { Request } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { clip } from '../../core/text.js';
import type { Feed } from '../../injected/activity/streams.js';
import { isCancelled } from '../page/errors.js';
import type { Frames } from '../page/frames.js';
import { joinSessions } from './socket-io.js';
import { readTranscript, type Transcript } from './transcript.js';

/** A request, event stream or socket, with what it has delivered in the time that is asked about. */
export interface Delivery extends Omit<Feed, 'state' | 'pieces'>, Omit<Transcript, 'fault'> {
  /** For messages: the method and the address without its query. */
  name: string;
  /** The same for requests that differ only in numbers and ids. */
  family: string;
  isOpen: boolean;
  /** When each piece came. */
  times: number[];
}

export interface TrafficSnapshot {
  deliveries: Delivery[];
  /** Those that are waiting to fire. */
  timers: { delay: number; origin: number; isLoop: boolean }[];
}

/** What the frames of a tab receive from their servers. */
export class Traffic {
  actionAt = 0;
  /** How event streams' connections ended, which only the browser's network side knows. */
  private readonly endings: { url: string; at: number; isClean: boolean }[] = [];

  constructor(private readonly tab: Frames) {
    const note = (request: Request) => {
      const failure = request.failure()?.errorText;
      if (request.resourceType() !== 'eventsource' || isCancelled(failure ?? '')) return;
      this.endings.push({ url: request.url(), at: Date.now(), isClean: !failure });
    };
    tab.page.on('requestfinished', note).on('requestfailed', note);
  }

  /** Returns a function that gives everything received since that time. */
  follow(since: number): (deadline: Deadline) => Promise<TrafficSnapshot> {
    const seen = new Map<string, Feed>();
    const read = new Map<string, { version: string; transcript: Transcript }>();
    const transcriptOf = ({ id, state, pieces }: Feed) => {
      const version = `${state} ${pieces.length}`;
      const before = read.get(id);
      if (before?.version === version) return before.transcript;
      const transcript = readTranscript(pieces.map(({ text }) => text).join(''), state === 'ended');
      read.set(id, { version, transcript });
      return transcript;
    };
    return async (deadline) => {
      const known = [...seen].map(([id, { pieces }]) => [id, pieces.at(-1)?.serial ?? 0]);
      const frames = await this.tab.callAll(deadline, 'traffic', since, Object.fromEntries(known));
      const present = frames.flatMap(({ feeds }) => feeds);
      for (const news of present) {
        const pieces = [...(seen.get(news.id)?.pieces ?? []), ...news.pieces].filter(({ at }) => at >= since);
        seen.set(news.id, { ...news, pieces });
      }
      const ids = new Set(present.map(({ id }) => id));
      return {
        deliveries: joinSessions([...seen.values()]).map((feed) =>
          this.describe(feed, transcriptOf(feed), ids.has(feed.id), since),
        ),
        timers: frames.flatMap(({ timers }) => timers),
      };
    };
  }

  private describe(feed: Feed, transcript: Transcript, isPresent: boolean, since: number): Delivery {
    const { state, pieces, ...rest } = feed;
    const start = Math.max(since, feed.since);
    const endings = this.endings.filter(
      ({ url, at }) => feed.kind === 'events' && url === feed.url && at >= start,
    );
    const isOver = feed.endedAt !== undefined && (state !== 'dropped' || endings.length > 0);
    const broke = endings.some(({ isClean }) => !isClean) ? 'broke off' : undefined;
    const left = !isPresent && !isOver ? 'was cut off when its page went away' : undefined;
    const path = feed.url.replace(/[?#].*/s, '');
    return {
      ...rest,
      ...transcript,
      name:
        feed.method === 'WORKER'
          ? 'a worker'
          : clip(`${feed.method.replace('SOCKET', 'the socket')} ${path}`, 120),
      family: `${feed.method} ${path.replace(/(?<=\w\/)[\w.-]*\d[\w.-]*/g, '')}`,
      isOpen: isPresent && !isOver && !broke && (!transcript.hasEnd || transcript.awaitsTool),
      // What becomes of the connection after the end message does not matter.
      fault:
        transcript.hasEnd && feed.isStream && !(transcript.awaitsTool && feed.fault === 'broke off')
          ? transcript.fault
          : (feed.fault ?? transcript.fault ?? broke ?? left),
      times: pieces.map(({ at }) => at),
    };
  }
}
