import type { BrowserContext, Page } from 'playwright';
import type { BrowserOptions } from '../../core/browser-options.js';
import { type Deadline, raced } from '../../core/deadline.js';
import { writePrivately } from '../../core/files/private-files.js';
import type { PageLog } from '../../core/results.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import { clip } from '../../core/text.js';
import { CONTEXT_CLOSE_MS, TRACE_SAVE_MS } from '../../core/waits/browser.js';
import { DevTools } from '../chromium/devtools.js';
import { isCancelled } from '../page/errors.js';
import { callFrame, initScript, unlessFrozen } from '../page/injected-script.js';
import { Recorder } from '../requests/recorder.js';
import type { RequestLog } from '../requests/request-log.js';
import { Camera } from '../screenshots/camera.js';
import type { Tab } from '../tabs/tab.js';
import { Tabs } from '../tabs/tabs.js';
import type { TaskClipboard } from './clipboard.js';
import { ExtraHeaders } from './headers.js';
import { cookieTokens, tokensIn } from './tokens.js';

export interface BrowserRequest {
  /** With their values filled in. */
  options: BrowserOptions;
  /** Where `options.headers` may go. */
  hosts: string[];
  redactor: Redactor;
  /** The task's, which all its users share. */
  requests: RequestLog;
  /** Where to keep a Playwright trace. */
  traceFile?: string;
  /** The task already has a user, whose login this one must not share. */
  isFurtherUser?: boolean;
  /** Set for a task that may have the wiped page of an earlier task with the same key. */
  reuseKey?: string;
  /** In place of the usual script for every frame. */
  script?: string;
}

/** Where tasks get their pages. */
export interface BrowserSource {
  open(request: BrowserRequest): Promise<UserBrowser>;
}

/** Who owns the browser context: the task, a calling program, or a person who is signed in to it. */
type Owner = 'task' | 'program' | 'person';

/** One user's browser context and tabs during one task. */
export class UserBrowser {
  readonly logs: PageLog[] = [];
  tabs: Tabs;
  readonly redactor: Redactor;
  readonly requests: RequestLog;
  /** Takes the page over for another task, or says that it cannot. */
  releaseForReuse?: () => boolean;
  /** Set up only for a spec that reads the clipboard or pastes. */
  clipboard?: TaskClipboard;
  private readonly notes: string[] = [];
  private readonly pages = new Set<Page>();
  private readonly recorder: Recorder;
  private headers?: ExtraHeaders;

  private constructor(
    page: Page,
    readonly owner: Owner,
    private readonly request: BrowserRequest,
  ) {
    this.redactor = request.redactor;
    this.requests = request.requests;
    this.recorder = new Recorder(request.requests, page.context(), {
      has: (each) => owner === 'task' || this.pages.has(each),
      current: () => this.tab.page,
    });
    this.tabs = this.tabsFrom(page);
    this.follow(page);
  }

  /** In a new context, which shares no cookies, storage or tabs with any other. */
  static async open(context: BrowserContext, request: BrowserRequest): Promise<UserBrowser> {
    await context.addInitScript(request.script ?? initScript());
    if (request.traceFile) await context.tracing.start({ screenshots: true, snapshots: true });
    const open = new UserBrowser(await context.newPage(), 'task', request);
    if (request.traceFile) open.notes.push(`The trace is ${request.traceFile}`);
    await open.addHeaders(context);
    return open;
  }

  /** On the wiped page of an earlier task. */
  static again(page: Page, request: BrowserRequest): UserBrowser {
    return new UserBrowser(page, 'task', request);
  }

  /** On a page that another program supplies, and closes. */
  static async on(page: Page, request: BrowserRequest): Promise<UserBrowser> {
    await page.context().addInitScript(request.script ?? initScript());
    const open = new UserBrowser(page, 'program', request);
    await open.addHeaders(page);
    return open;
  }

  /** In a new tab beside a person's own, which are not touched. */
  static async beside(context: BrowserContext, request: BrowserRequest): Promise<UserBrowser> {
    const page = await context.newPage();
    await page.addInitScript(request.script ?? initScript());
    if (request.options.viewport) await page.setViewportSize(request.options.viewport);
    const open = new UserBrowser(page, 'person', request);
    await open.addHeaders(page);
    return open;
  }

  get tab(): Tab {
    return this.tabs.current;
  }

  get context(): BrowserContext {
    return this.tab.page.context();
  }

  /** Goes on in a new tab, after a person has closed the window. */
  async reopen(): Promise<void> {
    const page = await this.context.newPage();
    this.tabs = this.tabsFrom(page);
    this.follow(page);
    await this.headers?.watch(page);
  }

  /** What has happened beside the steps since this was last called. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  /** Makes secrets of the tokens that the site has handed out, in a task that has credentials to get them with. */
  async learnTokens(deadline: Deadline): Promise<void> {
    const { page, navigation } = this.tab;
    if (!this.redactor.hasOwn && this.owner !== 'person') return;
    const [cookies, stored] = await Promise.all([
      unlessFrozen(this.context.cookies(page.url()), deadline).catch(() => []),
      navigation.pending ? [] : callFrame(page.mainFrame(), deadline, 'storedValues').catch(() => []),
    ]);
    const tokens = [
      ...cookies.flatMap(cookieTokens),
      ...stored.flatMap(({ name, value }) => tokensIn(name, value)),
    ];
    for (const token of tokens) this.redactor.add(token);
  }

  /**
   * A context that will not close, or whose browser has died, goes with the browser. The page of a task
   * that has not passed is never handed on: a step that was given up may still be at work in it.
   */
  async close({ hasPassed = false } = {}): Promise<void> {
    this.recorder.stop();
    if (this.owner === 'program' || (hasPassed && this.releaseForReuse?.())) return;
    const { context, request } = this;
    if (request.traceFile && this.owner === 'task') {
      const saving = writePrivately(request.traceFile, (path) => context.tracing.stop({ path }));
      await raced(saving, TRACE_SAVE_MS).catch(() => {});
    }
    const closing = this.owner === 'task' ? [context.close()] : [...this.pages].map((page) => page.close());
    await raced(Promise.allSettled(closing), CONTEXT_CLOSE_MS);
  }

  private tabsFrom(first: Page): Tabs {
    const hasPlainPixels = this.owner === 'task' && !this.request.options.device;
    const cameraFor = (page: Page) =>
      new Camera(page, this.redactor, hasPlainPixels ? DevTools.of(page) : undefined);
    return new Tabs(first, this.recorder, cameraFor, (note) => this.notes.push(note));
  }

  private follow(page: Page): void {
    this.pages.add(page);
    collectLogs(page, this.logs);
    page.on('popup', (opened) => {
      this.follow(opened);
      // It may close at once.
      this.prepare(opened).catch(() => {});
    });
  }

  private async prepare(opened: Page): Promise<void> {
    if (this.owner === 'person') await opened.addInitScript(this.request.script ?? initScript());
    if (this.owner !== 'task') await this.headers?.relay(opened);
    await this.headers?.watch(opened);
  }

  private async addHeaders(target: BrowserContext | Page): Promise<void> {
    const { options, hosts } = this.request;
    this.headers = options.headers && new ExtraHeaders(options.headers, hosts);
    await this.headers?.relay(target);
    await this.headers?.watch(this.tab.page);
  }
}

const MOST_LOGS = 50;

/** Adds the page's console errors, exceptions and failed requests to `logs`. */
function collectLogs(page: Page, logs: PageLog[]): void {
  const log = (kind: PageLog['kind'], text: string) => {
    // The latest are nearest to a failure.
    if (logs.push({ kind, text: clip(text, 1000) }) > MOST_LOGS) logs.shift();
  };
  page.on('pageerror', (error) => log('exception', error.message));
  page.on('console', (message) => {
    // The browser's own line about a failed request would repeat ours.
    const isDuplicate = message.text().startsWith('Failed to load resource');
    if (message.type() === 'error' && !isDuplicate) log('console', message.text());
  });
  page.on('response', (response) => {
    const isError = response.status() >= 400 && !response.url().endsWith('/favicon.ico');
    if (isError)
      log('network', `HTTP ${response.status()} for ${response.request().method()} ${response.url()}`);
  });
  page.on('requestfailed', (request) => {
    const reason = request.failure()?.errorText ?? 'failed';
    if (!isCancelled(reason)) log('network', `${reason} for ${request.method()} ${request.url()}`);
  });
}
