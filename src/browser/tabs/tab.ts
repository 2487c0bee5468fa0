import type { ElementHandle, Frame, Page } from 'playwright';
import { type Deadline, raced } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { PageAction } from '../../core/requests/log.js';
import { clip } from '../../core/text.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import type { PageApi } from '../../injected/api.js';
import { asCrash, Gone, isTimeout, reasonOf, unlessGone } from '../page/errors.js';
import { type Answer, callFrame, unlessFrozen } from '../page/injected-script.js';
import { type LoadedDocument, Navigation } from '../page/navigation.js';
import type { Recorder } from '../requests/recorder.js';
import { TabRequests } from '../requests/tab-requests.js';
import { whyUnreliable } from '../settling/page-health.js';
import { Settler } from '../settling/settler.js';
import { Completed } from '../streams/completed.js';
import { Traffic } from '../streams/traffic.js';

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
  private arrivalBeforeAction?: LoadedDocument;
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
    await this.waitForNavigation(deadline);
    try {
      return await callFrame(this.page.mainFrame(), deadline, name, ...args);
    } catch (error) {
      // The browser holds calls back while it waits for the next document: that is no frozen page.
      if (error instanceof TaskError && error.code === 'PAGE_FROZEN') await this.waitForNavigation(deadline);
      throw error;
    }
  }

  /** Waits until no new document is on its way. */
  async waitForNavigation(deadline: Deadline): Promise<void> {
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
    const before = this.navigation.loaded;
    const load = go({ waitUntil: 'commit', timeout: Math.max(deadline.left, 1) });
    this.lastLoad = load.catch(() => {});
    try {
      await raced(load, LONGEST_DURATION, deadline.signal);
    } catch (error) {
      deadline.signal.throwIfAborted();
      const { loaded, pending } = this.navigation;
      if (isTimeout(error)) throw noAnswer(pending?.url() ?? 'The site', deadline);
      if (loaded !== before && loaded.failure) return;
      const code = /net::ERR_(?!ABORTED)|NS_ERROR/.test(reasonOf(error)) ? 'UNREACHABLE' : 'ACTION_FAILED';
      throw asCrash(error) ?? new TaskError(code, `Could not load the page: ${clip(reasonOf(error))}.`);
    }
  }

  /** Whatever the page does from now on is this action's doing. */
  beginAction(frame?: Frame, how: Pick<PageAction, 'isInput' | 'status'> = { isInput: false }): PageAction {
    this.arrivalBeforeAction = this.navigation.loaded;
    this.settler.beginAction();
    this.traffic.actionAt = Date.now();
    this.watchingSince = how.isInput ? Date.now() : Number.POSITIVE_INFINITY;
    return this.requests.beginAction(how, frame);
  }

  /** The error page that the last action led to, if it did. */
  errorPageSinceAction(): TaskError | undefined {
    const isNew = this.navigation.loaded !== this.arrivalBeforeAction;
    return isNew ? this.navigation.errorPage({ allowRefusal: true }) : undefined;
  }

  /** The `iframe` element that holds a child frame. */
  async ownerOf(frame: Frame, deadline: Deadline): Promise<ElementHandle> {
    const owner = this.owners.get(frame) ?? (await unlessFrozen(frame.frameElement(), deadline));
    this.owners.set(frame, owner);
    return owner;
  }

  /** The main frame, then every frame that can be seen, each after its parent. */
  async frames(deadline: Deadline, parent = this.page.mainFrame()): Promise<Frame[]> {
    if (!parent.parentFrame()) await this.waitForNavigation(deadline);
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
  whyUnreliable(deadline: Deadline): Promise<string | undefined> {
    return whyUnreliable(this, deadline);
  }
}

/** Playwright turns a handle into its element on the way into the page. */
export function asElement(handle: ElementHandle): Element {
  return handle as unknown as Element;
}

/** Looks again for as long as the page changes under the look. */
export async function retryIfGone<T>(deadline: Deadline, look: () => Promise<T>): Promise<T> {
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
