import type { ElementHandle, Frame, Page } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import type { PageApi } from '../../injected/api.js';
import { unlessGone } from './errors.js';
import type { Answer } from './injected-script.js';
import { callFrame, unlessFrozen } from './injected-script.js';
import { Navigation } from './navigation.js';

/** A page's frames, and the ways to call the injected script in them. */
export class Frames {
  readonly navigation: Navigation;
  private readonly owners = new WeakMap<Frame, ElementHandle>();

  constructor(readonly page: Page) {
    this.navigation = new Navigation(page);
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
}

/** Playwright turns a handle into its element on the way into the page. */
export function asElement(handle: ElementHandle): Element {
  return handle as unknown as Element;
}

export function noAnswer(url: string, deadline: Deadline): TaskError {
  return new TaskError('UNREACHABLE', `${clip(url)} did not answer within ${deadline}.`);
}
