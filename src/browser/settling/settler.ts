import { setTimeout as delay } from 'node:timers/promises';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import {
  AFTER_ACTION_MS,
  EARLIER_WORK_MS,
  SETTLE_TIMER_MS,
  SOCKET_QUIET_MS,
} from '../../core/waits/settling.js';
import { unlessGone } from '../page/errors.js';
import type { Frames, LoadedDocument } from '../page/frames.js';
import { callFrame } from '../page/injected-script.js';
import type { PendingWork, TabRequests } from '../requests/tab-requests.js';

const WRITE = /^(POST|PUT|PATCH|DELETE) /;

/** Tells whether the work that a tab's last action started has ended. */
export class Settler {
  /** How long a value must hold still to show that nothing on the page is still adding to it. */
  tick = 0;
  /** Whether the page had a timer too long to wait for, at the last look. */
  hasLongTimer = false;
  /** The last document that went on working after an action. */
  private busyDocument?: LoadedDocument;
  private action = { start: 0, end: 0 };
  /** The document that the last action was done on. */
  private actedOn?: LoadedDocument;
  private wasQuiet = false;
  private lastLook = { at: 0, work: [] as PendingWork[] };

  constructor(
    private readonly tab: Frames,
    private readonly requests: TabRequests,
    /** Called whenever the page is found to be at work. */
    private readonly onWork: () => void,
  ) {}

  /** Whether this document has so far had nothing to do after an action, as a plain form has not. */
  get isPlain(): boolean {
    const { loaded, pending } = this.tab.navigation;
    return !pending && loaded === this.actedOn && loaded !== this.busyDocument;
  }

  /** What the page is known to be working on, with no call into it. A look before `since` is too old to count. */
  knownWork(since: number): string[] {
    const { pending } = this.tab.navigation;
    if (pending) return [`${pending.method()} ${clip(new URL(pending.url()).pathname, 100)}`];
    const { at, work } = this.lastLook;
    return namesOf(at >= since ? work : this.requests.awaited(SOCKET_QUIET_MS.action));
  }

  /** Whatever starts from now on is this action's work. */
  beginAction(): void {
    this.action = { start: Date.now(), end: Date.now() };
    this.actedOn = this.tab.navigation.loaded;
    this.requests.hasWaited = false;
    this.wasQuiet = false;
  }

  /** The page has drawn all that the action asked of it, so the next look need not wait for a frame. */
  noteDrawn(): void {
    this.wasQuiet = true;
  }

  /** A `wait` has passed. The spec has defined "ready", so only a pending response from the site is still waited for. */
  noteWait(): void {
    this.requests.hasWaited = true;
  }

  /** After an action: waits for its navigation, and briefly for the rest. */
  async afterAction(deadline: Deadline): Promise<void> {
    this.action.end = Date.now();
    // Half of a short timeout is left for the step's own checks.
    const brief = deadline.within(Math.min(AFTER_ACTION_MS, deadline.left / 2));
    const { navigation } = this.tab;
    for (;;) {
      await this.tab.waitForNavigation(deadline);
      const requestEnded = this.requests.log.ended.next;
      const work = (await this.probe(deadline, 'action')).filter(({ since }) => since >= this.action.start);
      if (work.length === 0) return;
      if (navigation.pending) continue;
      if (!(await brief.poll(this.mayHaveEnded(work, requestEnded))) && !navigation.pending) return;
    }
  }

  /** Resolves when the next look need not wait for its turn. A request that ended during the last look kept it from skipping. */
  private mayHaveEnded(work: PendingWork[], requestEnded: Promise<void>): Promise<unknown> {
    // The rest often ends with it, and the next look begins by waiting for a frame.
    if (work.some(({ hasEnded }) => hasEnded)) return Promise.resolve();
    const signs: Promise<unknown>[] = [this.tab.navigation.changed.next];
    if (work.filter(({ ignoreLine }) => ignoreLine).length <= 1) signs.push(requestEnded);
    const lastDue = Math.max(...work.map(({ dueAt = Infinity }) => dueAt));
    if (lastDue < Infinity) signs.push(delay(Math.max(0, lastDue - Date.now()), undefined, { ref: false }));
    return Promise.race(signs);
  }

  /** The page's own timer is used, so that its loops have had their turn however busy the machine is. */
  async waitForTick(deadline: Deadline): Promise<void> {
    await unlessGone(this.tab.callAll(deadline, 'pause', this.tick));
  }

  /** One look: what a read would still have to wait for. */
  async unfinished(deadline: Deadline): Promise<PendingWork[]> {
    const work = await this.probe(deadline, 'read');
    const now = Date.now();
    const isBrief = now < this.action.end + AFTER_ACTION_MS;
    return work.flatMap((each): PendingWork[] => {
      const isOwn = each.since >= this.action.start;
      const isLogged = each.ignoreLine !== undefined;
      if (each.kind === 'owed' || (each.isSocket && !this.requests.hasWaited)) return [each];
      if (!this.requests.hasWaited && (each.kind === 'busy' || (each.kind === 'job' && (isOwn || isLogged))))
        return [each];
      const isEarlier = !this.requests.hasWaited && each.kind === 'job' && now < each.since + EARLIER_WORK_MS;
      return (isOwn && isBrief) || isEarlier ? [{ ...each, kind: 'minor' }] : [];
    });
  }

  /** Before a read: waits up to the deadline. Gives the error for a page that never settled. */
  async beforeRead(deadline: Deadline): Promise<TaskError | undefined> {
    return notSettled(await this.outlasting(deadline, () => true), deadline);
  }

  /**
   * Before a task's last checks: waits for the last action's work. What the page then shows may stand though
   * it is still busy, but not while the answer to what the action sent is still coming: it may take a "Saved" back.
   */
  async beforeVerdict(deadline: Deadline): Promise<TaskError | undefined> {
    const counts = ({ since, ignoreLine, isSocket }: PendingWork) => {
      if (isSocket) return Date.now() < this.action.end + AFTER_ACTION_MS;
      return !ignoreLine || since >= this.action.start || Date.now() < since + EARLIER_WORK_MS;
    };
    const work = await this.outlasting(deadline, counts);
    const isSamePage = this.tab.navigation.loaded === this.actedOn;
    return notSettled(
      work.filter(({ what }) => isSamePage && WRITE.test(what)),
      deadline,
    );
  }

  /** Waits for the page's work to end, and gives what outlasts the deadline. */
  private async outlasting(
    deadline: Deadline,
    counts: (work: PendingWork) => boolean,
  ): Promise<PendingWork[]> {
    let work: PendingWork[];
    do work = (await this.unfinished(deadline)).filter(counts);
    while (work.length > 0 && (await deadline.poll()));
    return work;
  }

  /** Whether a worker or a frame could be doing work for the page. */
  get hasHelpers(): boolean {
    const { page } = this.tab;
    return page.workers().length > 0 || page.frames().length > 1;
  }

  private mayRunTimers(): boolean {
    return !this.hasHelpers && this.requests.awaited(SOCKET_QUIET_MS.action).length === 0;
  }

  private async probe(deadline: Deadline, purpose: 'action' | 'read'): Promise<PendingWork[]> {
    const { requests } = this;
    const { page, navigation } = this.tab;
    const leaving = (): PendingWork[] => {
      this.onWork();
      return [{ what: 'loading the next page', since: Date.now(), kind: 'job' }];
    };
    if (navigation.pending) return leaving();

    const longestTimer = SETTLE_TIMER_MS[purpose];
    const skip =
      purpose === 'action' ? { actionAt: this.action.start, mayRunTimers: this.mayRunTimers() } : undefined;
    const main = await unlessGone(this.tab.call(deadline, 'activity', longestTimer, !this.wasQuiet, skip));
    if (!main || navigation.pending) return leaving();
    const inPage = [...main.work];
    this.tick = main.tick;
    this.hasLongTimer = main.hasLongTimer;
    for (const frame of await this.tab.frames(deadline)) {
      if (frame === page.mainFrame()) continue;
      const inner = await unlessGone(callFrame(frame, deadline, 'activity', longestTimer, false));
      const matters = requests.isPartOfPage(frame);
      inPage.push(
        ...(inner?.work ?? []).map((each) => (matters ? each : { ...each, kind: 'minor' as const })),
      );
      if (matters) this.tick = Math.max(this.tick, inner?.tick ?? 0);
      if (matters) this.hasLongTimer ||= inner?.hasLongTimer === true;
    }
    const work = [
      ...requests.awaited(SOCKET_QUIET_MS[purpose]),
      ...inPage.filter((each) => !requests.isLeftOut(each)),
    ];
    this.wasQuiet = work.length === 0;
    this.lastLook = { at: Date.now(), work };
    const isAtWork = main.hasSkipped || work.some(({ since }) => since >= this.action.start);
    if (isAtWork) this.onWork();
    if (isAtWork && navigation.loaded === this.actedOn) this.busyDocument = this.actedOn;
    return work;
  }
}

/** The first few names of the work that is not minor. */
function namesOf(work: PendingWork[]): string[] {
  const major = work.filter(({ kind }) => kind !== 'minor');
  const isAnyLogged = major.some(({ ignoreLine }) => ignoreLine);
  // The page's own record of a request would name it a second time.
  const named = major.filter(({ request }) => !request || !isAnyLogged);
  return [...new Set(named.map(({ what }) => clip(what, 100)))].slice(0, 3);
}

/** The error for work that is still going on, unless all of it is minor. */
export function notSettled(work: PendingWork[], deadline: Deadline): TaskError | undefined {
  const major = work.filter(({ kind }) => kind !== 'minor');
  if (major.length === 0) return undefined;
  const logged = major.filter(({ ignoreLine }) => ignoreLine);
  const remedy = logged[0]
    ? `If it is slow, raise the timeout. If it is a long poll, or no answer is due, add to the spec: ${logged[0].ignoreLine}`
    : 'Raise the timeout, or put a "wait" for what ready looks like before this.';
  return new TaskError(
    'NOT_SETTLED',
    `The page was still at work after ${deadline} (${namesOf(work).join('; ')}), so what it shows may not be final. ${remedy}`,
  );
}
