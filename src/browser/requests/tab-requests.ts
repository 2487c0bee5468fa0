// What the request log says of one tab.

import type { Frame } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { isSameSite } from '../../core/hosts.js';
import {
  brokenStreams,
  failedReads,
  pendingReads,
  readsOf,
  refusedReads,
  type View,
} from '../../core/requests/failed-reads.js';
import type { LoggedRequest, PageAction } from '../../core/requests/log.js';
import { ignoreLine, nameOf } from '../../core/requests/messages.js';
import { isIgnored, ownRequests } from '../../core/requests/own-requests.js';
import { pendingWrites } from '../../core/requests/refused-writes.js';
import { isPending } from '../../core/requests/request-outcome.js';
import { pendingReply } from '../../core/requests/socket-replies.js';
import { THIRD_PARTY_SOCKET_MS, WORKER_RETRY_MS } from '../../core/waits/settling.js';
import type { Work } from '../../injected/activity/jobs.js';
import { unlessGone } from '../page/errors.js';
import type { Frames } from '../page/frames.js';
import { callFrame } from '../page/injected-script.js';
import type { Recorder } from './recorder.js';
import type { RequestLog } from './request-log.js';

/** Work that the log knows of. No `wait` excuses what is `owed`. */
export interface PendingWork extends Omit<Work, 'kind'> {
  kind: Work['kind'] | 'owed';
  /** The line that would leave it out. */
  ignoreLine?: string;
  isSocket?: boolean;
}

export class TabRequests {
  readonly log: RequestLog;
  /** Whether a `wait` has held since the last action. */
  hasWaited = false;

  constructor(
    private readonly tab: Frames,
    private readonly recorder: Recorder,
  ) {
    this.log = recorder.log;
  }

  get document(): number {
    return this.recorder.documentOf(this.tab.page);
  }

  /** When the present document first got input. */
  get firstInputAt(): number | undefined {
    const { document } = this;
    return this.log.actions.find((action) => action.isInput && action.document === document)?.startedAt;
  }

  get awaitsRelay(): boolean {
    return this.recorder.relays.isOneDue;
  }

  private get view(): View {
    return { document: this.document, url: this.tab.page.url() };
  }

  beginAction(how: Pick<PageAction, 'isInput' | 'status'>, frame?: Frame): PageAction {
    const frameUrl = frame?.parentFrame() ? frame.url() : undefined;
    return this.log.beginAction({ ...how, document: this.document, pageUrl: this.tab.page.url(), frameUrl });
  }

  /** An advert may be busy for ever. A frame of the same site, or one that a step has worked in, is the page. */
  isPartOfPage(frame: Frame): boolean {
    const url = frame.url();
    if (!frame.parentFrame() || url.startsWith('about:') || isSameSite(url, this.tab.page.url())) return true;
    return this.log.actions.some(
      ({ frameUrl }) => frameUrl && (frameUrl === url || isSameSite(frameUrl, url)),
    );
  }

  /** Whether a job in the page is a request that the spec, or a published protocol, leaves out. */
  isLeftOut({ request }: Work): boolean {
    if (!request || !URL.canParse(request.url)) return false;
    return isIgnored(this.log, { method: request.method, url: new URL(request.url) });
  }

  /** What the current view is still waiting for. `quiet` is how long a socket must have been silent. */
  awaited(quiet: number): PendingWork[] {
    const { log, view } = this;
    const named = (entry: LoggedRequest) => ({
      what: nameOf(entry),
      since: entry.startedAt,
      ignoreLine: ignoreLine(entry),
    });
    const here = log.entries.filter(
      (entry) =>
        entry.document === view.document &&
        (entry.kind === 'socket' || entry.ended === undefined) &&
        !isIgnored(log, entry),
    );
    const writes = pendingWrites(log).filter(
      ({ document, cause }) => document === view.document && !cause?.isFromLoop,
    );
    const owed = [...pendingReads(view, log), ...writes];
    // The page itself cannot see these coming.
    const files = here.filter((entry) => /^(script|style|frame)$/.test(entry.kind) && !owed.includes(entry));
    const sockets = here.filter(({ kind }) => kind === 'socket');
    const own = ownRequests(log, (entry) => sockets.includes(entry));
    const now = Date.now();
    return [
      ...owed.map(
        (entry): PendingWork => ({ ...named(entry), kind: entry.status === undefined ? 'owed' : 'job' }),
      ),
      ...files.map((entry): PendingWork => ({ ...named(entry), kind: 'minor' })),
      ...sockets.flatMap((socket): PendingWork[] => {
        const wait = pendingReply(socket, log, now, quiet);
        const isOwn = own.includes(socket);
        if (!wait || (!isOwn && now - wait.since > THIRD_PARTY_SOCKET_MS)) return [];
        const kind = wait.isRequired && isOwn ? 'job' : 'minor';
        const what = `${nameOf(socket)}, which has not answered`;
        return [{ ...named(socket), what, since: wait.since, kind, isSocket: true }];
      }),
    ];
  }

  /** The view's reads that were refused, in any way. */
  async refusedReads(): Promise<LoggedRequest[]> {
    await this.recorder.responses.readAll(readsOf(this.view, this.log));
    return refusedReads(this.view, this.log);
  }

  /** The request whose failure leaves the view unfit for this purpose, once the page has given up trying. */
  async failedRead(purpose: 'reading' | 'absence', deadline: Deadline): Promise<LoggedRequest | undefined> {
    for (;;) {
      await this.recorder.responses.readAll(readsOf(this.view, this.log));
      const failed = this.failures(purpose);
      const mayRecover = failed.length > 0 && (await this.mayTryAgain(failed, deadline));
      if (!mayRecover || !(await deadline.poll())) return this.failures(purpose)[0];
    }
  }

  /** A `wait` that held has seen all that it wanted of a stream. */
  private failures(purpose: 'reading' | 'absence'): LoggedRequest[] {
    const streams = this.hasWaited ? [] : brokenStreams(this.view, this.log);
    return [...failedReads(this.view, this.log, purpose), ...streams];
  }

  /** Whether the page may still retry these refused requests within the deadline. */
  async mayTryAgain(refused: LoggedRequest[], deadline: Deadline): Promise<boolean> {
    const last = refused.findLast((entry) => entry.document === this.document && entry.kind !== 'page');
    if (!last || deadline.left === 0) return false;
    const [endedAt, count] = [last.endedAt ?? Date.now(), this.log.entries.length];
    const { page } = this.tab;
    const hasWorkers = page.workers().length + page.context().serviceWorkers().length > 0;
    if (hasWorkers && Date.now() - endedAt < WORKER_RETRY_MS) return true;
    const isRetrying = () =>
      this.log.entries.some(
        (entry, index) =>
          entry.began > last.began &&
          entry.url.pathname === last.url.pathname &&
          (isPending(entry) || index >= count),
      );
    if (isRetrying() || this.tab.navigation.pending) return isRetrying();
    const answers = await Promise.all(
      (await this.tab.frames(deadline)).map((frame) =>
        unlessGone(callFrame(frame, deadline, 'mayTryAgain', endedAt, deadline.left)),
      ),
    );
    return answers.includes(true) || isRetrying();
  }
}
