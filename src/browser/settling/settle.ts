import type { Frame, Request } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import { unlessGone } from '../errors.js';
import type { Work } from '../page/work/work.js';
import { callFrame } from '../runtime.js';
import type { Tab } from '../tab.js';
import { FailedLoads } from './failed-loads.js';
import type { Arrival } from './navigation.js';

/** How long after an action its work holds up the next action. */
const BRIEF_MS = 3000;
/** How long after its start the work of an earlier action holds up a read. */
const EARLIER_WORK_MS = 6000;
/** The longest timers that count. Toasts usually leave after 2s, and must still be there to be checked. */
const TIMER_MS = { action: 1000, read: 1500 };
const WRITE = /^(POST|PUT|PATCH|DELETE) /;

/** Tells whether the work that a tab's last action started has ended. */
export class Settler {
  /** How long a value must hold still to show that nothing on the page is still adding to it. */
  tick = 0;
  private action = { start: 0, end: 0, frame: undefined as Frame | undefined };
  /** The document that the last action was done on. */
  private actedOn?: Arrival;
  private readonly failedLoads: FailedLoads;
  private isExcused = false;
  private wasQuiet = false;
  /** Scripts and style sheets on their way, which the page itself cannot see. */
  private readonly downloads = new Map<Request, number>();

  constructor(private readonly tab: Tab) {
    this.failedLoads = new FailedLoads(tab.page);
    tab.page.on('request', (request) => {
      const isNeeded = /^(script|stylesheet|document)$/.test(request.resourceType());
      if (isNeeded) this.downloads.set(request, Date.now());
    });
    tab.page.on('requestfinished', (request) => this.downloads.delete(request));
    tab.page.on('requestfailed', (request) => this.downloads.delete(request));
  }

  /** Content that has failed to come since the last action. */
  get failedLoad(): string | undefined {
    return this.isExcused ? undefined : this.failedLoads.first;
  }

  /** Whatever starts from now on is this action's work. */
  beginAction(frame?: Frame): void {
    this.action = { start: Date.now(), end: Date.now(), frame };
    this.actedOn = this.tab.navigation.arrival;
    this.failedLoads.clear();
    this.isExcused = false;
    this.wasQuiet = false;
  }

  /** A `wait` has held: the spec has said what ready means, and work that goes on is not held against the page. */
  excuse(): void {
    this.isExcused = true;
    this.tab.writes.forget();
  }

  /** After an action: waits for its navigation, and briefly for the rest. */
  async afterAction(deadline: Deadline): Promise<void> {
    this.action.end = Date.now();
    // Half of a short timeout is left for the step's own checks.
    const brief = deadline.within(Math.min(BRIEF_MS, deadline.left / 2));
    do {
      await this.tab.arrived(deadline);
      const work = await this.probe(deadline, TIMER_MS.action);
      if (!work.some(({ since }) => since >= this.action.start)) return;
    } while ((await brief.poll()) || this.tab.navigation.pending);
  }

  /** One look: what a read would still have to wait for. */
  async unfinished(deadline: Deadline): Promise<Work[]> {
    const work = await this.probe(deadline, TIMER_MS.read);
    const now = Date.now();
    const isBrief = now < this.action.end + BRIEF_MS;
    return work.flatMap((each): Work[] => {
      const isOwn = each.since >= this.action.start;
      if (!this.isExcused && (each.kind === 'busy' || (each.kind === 'job' && isOwn))) return [each];
      const isEarlier = !this.isExcused && each.kind === 'job' && now < each.since + EARLIER_WORK_MS;
      return (isOwn && isBrief) || isEarlier ? [{ ...each, kind: 'minor' }] : [];
    });
  }

  /** Before a read: waits up to the deadline. Gives the error for a page that never settled. */
  async beforeRead(deadline: Deadline): Promise<TaskError | undefined> {
    return notSettled(await this.outlasting(deadline), deadline);
  }

  /**
   * Before a task's last checks: waits as a read does. What the page then shows may stand though it is
   * still busy, but not while the site has yet to answer what an action sent: it may take a "Saved" back.
   */
  async beforeVerdict(deadline: Deadline): Promise<TaskError | undefined> {
    const unanswered = await this.tab.writes.answered(deadline);
    const work = await this.outlasting(deadline);
    const isSamePage = this.tab.navigation.arrival === this.actedOn;
    const sending = work.filter(({ what }) => isSamePage && WRITE.test(what));
    return notSettled(sending, deadline) ?? unanswered;
  }

  /** Waits for the page's work to end, and gives what outlasts the deadline. */
  private async outlasting(deadline: Deadline): Promise<Work[]> {
    let work: Work[];
    do work = await this.unfinished(deadline);
    while (work.length > 0 && (await deadline.poll()));
    return work;
  }

  private async probe(deadline: Deadline, longestTimer: number): Promise<Work[]> {
    const { page, navigation } = this.tab;
    const leaving = (): Work[] => [{ what: 'loading the next page', since: Date.now(), kind: 'job' }];
    if (navigation.pending) return leaving();

    const afterFrame = !this.wasQuiet;
    const main = await unlessGone(this.tab.call(deadline, 'activity', longestTimer, afterFrame));
    if (!main || navigation.pending) return leaving();
    const work = [...main.work];
    this.tick = main.tick;
    for (const frame of await this.tab.frames(deadline)) {
      if (frame === page.mainFrame()) continue;
      const inner = await unlessGone(callFrame(frame, deadline, 'activity', longestTimer, false));
      // An advert may be busy for ever. A frame of the same site, or one that is being worked in, is the page.
      const matters = frame === this.action.frame || isSameSite(frame.url(), page.url());
      work.push(...(inner?.work ?? []).map((each) => (matters ? each : { ...each, kind: 'minor' as const })));
      if (matters) this.tick = Math.max(this.tick, inner?.tick ?? 0);
    }
    for (const [request, since] of this.downloads) {
      const isAwaitedFrame =
        request.isNavigationRequest() &&
        !request.existingResponse() &&
        (request.frame() === this.action.frame || isSameSite(request.url(), page.url()));
      work.push({ what: request.url(), since, kind: isAwaitedFrame ? 'job' : 'minor' });
    }
    this.wasQuiet = work.length === 0;
    return work;
  }
}

/** The error for work that is still going on, unless all of it is minor. */
export function notSettled(work: Work[], deadline: Deadline): TaskError | undefined {
  const names = new Set(work.filter(({ kind }) => kind !== 'minor').map(({ what }) => clip(what, 100)));
  if (names.size === 0) return undefined;
  return new TaskError(
    'NOT_SETTLED',
    `The page was still at work after ${deadline} (${[...names].slice(0, 3).join('; ')}), so what it shows may not be final. ` +
      'Raise the timeout, or put a "wait" for what ready looks like before this.',
  );
}

function isSameSite(url: string, pageUrl: string): boolean {
  return (
    url.startsWith('about:') || (URL.canParse(url) && new URL(url).hostname === new URL(pageUrl).hostname)
  );
}
