import type { ElementHandle, Frame, Page } from 'playwright';
import { type Deadline, raced } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Deed } from '../core/requests/entry.js';
import { clip } from '../core/text.js';
import { LONGEST_DURATION } from '../core/values/duration.js';
import { asCrash, Gone, isTimeout, reasonOf, unlessGone } from './errors.js';
import type { PageApi } from './page/api.js';
import type { Recorder } from './requests/recorder.js';
import { TabRequests } from './requests/tab-requests.js';
import { type Answer, answered, callFrame } from './runtime.js';
import { doubtAbout } from './settling/health.js';
import { type Arrival, Navigation } from './settling/navigation.js';
import { Settler } from './settling/settle.js';
import { Completed } from './streams/completed.js';
import { Traffic } from './streams/traffic.js';

const ARRIVING_MS = 3000;

/** One browser tab, with its frames. */
export class Tab {
  readonly navigation: Navigation;
  readonly settler: Settler;
  readonly requests: TabRequests;
  readonly traffic: Traffic;
  readonly completed = new Completed();
  /** The spec's words for the last action, and for the checks since. They tell which page it means to be on. */
  readonly askedFor = new Set<string>();
  /** A toast that came after this counts as seen: the start of the last input, unless the spec has paused since. */
  watchingSince = Number.POSITIVE_INFINITY;
  private arrivalBeforeAction?: Arrival;
  private lastLoad: Promise<unknown> = Promise.resolve();
  private readonly owners = new WeakMap<Frame, ElementHandle>();

  constructor(
    readonly page: Page,
    recorder: Recorder,
  ) {
    this.navigation = new Navigation(page);
    this.settler = new Settler(this);
    this.requests = new TabRequests(this, recorder);
    this.traffic = new Traffic(this);
  }

  /** Asks the main frame. */
  async call<K extends keyof PageApi>(
    deadline: Deadline,
    name: K,
    ...args: Parameters<PageApi[K]>
  ): Promise<Answer<K>> {
    await this.arrived(deadline);
    try {
      return await callFrame(this.page.mainFrame(), deadline, name, ...args);
    } catch (error) {
      // The browser holds calls back while it waits for the next document: that is no frozen page.
      if (error instanceof TaskError && error.code === 'PAGE_FROZEN') await this.arrived(deadline);
      throw error;
    }
  }

  /** Waits until no new document is on its way. */
  async arrived(deadline: Deadline): Promise<void> {
    while (this.navigation.pending) {
      const [method, url] = [this.navigation.pending.method(), this.navigation.pending.url()];
      if (!(await deadline.poll())) throw noAnswer(method === 'GET' ? url : `${method} ${url}`, deadline);
    }
  }

  /** Loads a document with `go`. Whether it is an error page is for the caller to ask. */
  async navigate(
    deadline: Deadline,
    go: (options: { waitUntil: 'commit'; timeout: number }) => Promise<unknown>,
  ): Promise<void> {
    // Chromium loses a load that begins while one that was cut off is just arriving.
    await raced(this.lastLoad, ARRIVING_MS, deadline.signal);
    const before = this.navigation.arrival;
    const load = go({ waitUntil: 'commit', timeout: Math.max(deadline.left, 1) });
    this.lastLoad = load.catch(() => {});
    try {
      await raced(load, LONGEST_DURATION, deadline.signal);
    } catch (error) {
      deadline.signal.throwIfAborted();
      const { arrival, pending } = this.navigation;
      if (isTimeout(error)) throw noAnswer(pending?.url() ?? 'The site', deadline);
      if (arrival !== before && arrival.failure) return;
      const code = /net::ERR_(?!ABORTED)|NS_ERROR/.test(reasonOf(error)) ? 'UNREACHABLE' : 'ACTION_FAILED';
      throw asCrash(error) ?? new TaskError(code, `Could not load the page: ${clip(reasonOf(error))}.`);
    }
  }

  /** Whatever the page does from now on is this action's doing. */
  beginAction(frame?: Frame, how: Pick<Deed, 'isInput' | 'status'> = { isInput: false }): Deed {
    this.arrivalBeforeAction = this.navigation.arrival;
    this.settler.beginAction();
    this.traffic.actionAt = Date.now();
    this.watchingSince = how.isInput ? Date.now() : Number.POSITIVE_INFINITY;
    return this.requests.beginDeed(how, frame);
  }

  /** The error page that the last action led to, if it did. */
  troubleSinceAction(): TaskError | undefined {
    const isNew = this.navigation.arrival !== this.arrivalBeforeAction;
    return isNew ? this.navigation.trouble({ allowRefusal: true }) : undefined;
  }

  /** The `iframe` element that holds a child frame. */
  async ownerOf(frame: Frame, deadline: Deadline): Promise<ElementHandle> {
    const owner = this.owners.get(frame) ?? (await answered(frame.frameElement(), deadline));
    this.owners.set(frame, owner);
    return owner;
  }

  /** The main frame, then every frame that can be seen, each after its parent. */
  async frames(deadline: Deadline, parent = this.page.mainFrame()): Promise<Frame[]> {
    if (!parent.parentFrame()) await this.arrived(deadline);
    if (parent.childFrames().some((child) => child.url() === ''))
      await unlessGone(callFrame(parent, deadline, 'loadLazyFrames'));
    const branches = parent.childFrames().map(async (child) => {
      // A frame that has not begun to load has no document to answer.
      if (child.url() === '' || child.isDetached()) return [];
      const owner = await unlessGone(this.ownerOf(child, deadline));
      const isShown = owner && (await unlessGone(callFrame(parent, deadline, 'isShown', asElement(owner))));
      return isShown ? this.frames(deadline, child) : [];
    });
    return [parent, ...(await Promise.all(branches)).flat()];
  }

  /** Asks every frame that can be seen. One that goes away meanwhile is left out, unless it is the main one. */
  async callAll<K extends keyof PageApi>(
    deadline: Deadline,
    name: K,
    ...args: Parameters<PageApi[K]>
  ): Promise<Answer<K>[]> {
    const [, ...children] = await this.frames(deadline);
    const [main, ...inner] = await Promise.all([
      this.call(deadline, name, ...args),
      ...children.map((frame) => unlessGone(callFrame(frame, deadline, name, ...args))),
    ]);
    return [main, ...inner.filter((answer) => answer !== undefined)] as Answer<K>[];
  }

  async text(deadline: Deadline): Promise<string> {
    return (await this.callAll(deadline, 'text')).filter(Boolean).join('\n');
  }

  /** Why something's not being on this page would prove nothing. */
  doubt(deadline: Deadline): Promise<string | undefined> {
    return doubtAbout(this, deadline);
  }
}

/** Playwright turns a handle into its element on the way into the page. */
export function asElement(handle: ElementHandle): Element {
  return handle as unknown as Element;
}

/** Looks again for as long as the page changes under the look. */
export async function steadily<T>(deadline: Deadline, look: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await look();
    } catch (error) {
      if (!(error instanceof Gone)) throw error;
      if (!(await deadline.poll()) && tries > 2) {
        throw new TaskError(
          'NOT_SETTLED',
          `The page kept replacing what was being looked at for ${deadline}.`,
        );
      }
    }
  }
}

function noAnswer(url: string, deadline: Deadline): TaskError {
  return new TaskError('UNREACHABLE', `${clip(url)} did not answer within ${deadline}.`);
}
