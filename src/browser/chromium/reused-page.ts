// A fresh context costs a new process, which takes as long as a short task does.

import type { EventEmitter } from 'node:events';
import type { Browser, Page, Request } from 'playwright';
import { Deadline, raced } from '../../core/deadline.js';
import { PAGE_WIPE_MS } from '../../core/waits/browser.js';
import { callFrame } from '../page/injected-script.js';
import { DevTools } from './devtools.js';

/** Playwright's own records grow with every request of a page. */
const MOST_USES = 50;
/** The events that a UserBrowser listens to, on its page and on that page's context. */
const EVENTS = [
  'request',
  'response',
  'requestfinished',
  'requestfailed',
  'load',
  'framenavigated',
  'framedetached',
  'websocket',
  'console',
  'pageerror',
  'dialog',
  'popup',
  'page',
];

const closeListenersOf = (page: Page) =>
  (page as unknown as EventEmitter).listeners('close') as (() => void)[];

/** A Chromium page, alone in its context, that may serve another task once nothing is left of the last. */
export class ReusedPage {
  private uses = 0;
  private readonly origins = new Set<string>();
  private readonly requests = new Set<Request>();
  /** The page has done something that a wipe may not undo. */
  private isDirty = false;
  /** Playwright listens for `close` too, so not all of those listeners can go. */
  private readonly lasting: Set<unknown>;

  constructor(
    readonly page: Page,
    private readonly key: string,
  ) {
    const markDirty = () => (this.isDirty = true);
    page
      .on('frameattached', markDirty)
      .on('worker', markDirty)
      .on('download', markDirty)
      .on('crash', markDirty);
    page.context().on('serviceworker', markDirty);
    this.lasting = new Set(closeListenersOf(page));
    this.watch();
  }

  suits(browser: Browser, key?: string): boolean {
    const { page } = this;
    return key === this.key && page.context().browser() === browser && !page.isClosed() && !this.isDirty;
  }

  /** True if the page is now as good as new. Otherwise its context must be closed. */
  async wipe(): Promise<boolean> {
    if (++this.uses === MOST_USES || !this.isWipeable) return false;
    const isWiped = await raced(this.leaveAndClear(), PAGE_WIPE_MS).catch(() => false);
    if (isWiped !== true) return false;
    for (const event of EVENTS)
      for (const source of [this.page, this.page.context()]) source.removeAllListeners(event);
    // Each would keep all of its task in memory.
    for (const listener of closeListenersOf(this.page))
      if (!this.lasting.has(listener)) this.page.off('close', listener);
    this.origins.clear();
    this.watch();
    return true;
  }

  /** Another origin has storage of its own, and a request that is still out may yet set a cookie. */
  get isWipeable(): boolean {
    return !this.isDirty && this.origins.size === 1 && this.requests.size === 0;
  }

  private watch(): void {
    const context = this.page.context();
    context.on('page', () => (this.isDirty = true));
    context.on('request', (request) => {
      const { origin, username } = new URL(request.url());
      this.requests.add(request);
      if (request.isNavigationRequest()) this.origins.add(origin);
      this.isDirty ||= username !== '' || (request.isNavigationRequest() && !origin.startsWith('http'));
    });
    // The browser remembers HTTP authentication.
    context.on('response', (response) => (this.isDirty ||= response.status() === 401));
    context.on('requestfinished', (request) => this.requests.delete(request));
    context.on('requestfailed', (request) => {
      this.requests.delete(request);
      // A beacon or a `keepalive` fetch is reported as failed when its document goes, though it goes on.
      this.isDirty ||= /^(ping|fetch)$/.test(request.resourceType()) && !request.existingResponse();
    });
  }

  private async leaveAndClear(): Promise<boolean> {
    const { page } = this;
    const [origin = ''] = this.origins;
    const session = await DevTools.of(page)?.connect();
    if (!session) return false;
    const send = session.send.bind(session);
    // Or the page could store or send something on its way out.
    await send('Emulation.setScriptExecutionDisabled', { value: true });
    const deadline = new Deadline(PAGE_WIPE_MS, new AbortController().signal);
    if (!(await callFrame(page.mainFrame(), deadline, 'wipeTab'))) return false;
    await page.goto('about:blank');
    await Promise.all([
      send('Emulation.setScriptExecutionDisabled', { value: false }),
      send('Runtime.evaluate', { expression: `window.name = ''` }),
      page.mouse.move(-1, -1),
      send('Page.resetNavigationHistory'),
      send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' }),
      send('Network.clearBrowserCookies'),
      send('Network.clearBrowserCache'),
      // Turning the cache off empties the one in the page's own process.
      send('Network.enable'),
      send('Network.setCacheDisabled', { cacheDisabled: true }),
      send('Network.setCacheDisabled', { cacheDisabled: false }),
      send('Network.disable'),
    ]);
    const [cookies, { usage }] = await Promise.all([
      page.context().cookies(),
      send('Storage.getUsageAndQuota', { origin }),
    ]);
    return cookies.length === 0 && usage === 0 && this.isWipeable;
  }
}
