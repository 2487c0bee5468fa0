// A task's side of a crawl: it opens the page, and tells the run where it arrived and what links it found.
import { retryIfGone, unlessGone } from '../../browser/page/errors.js';
import type { Tab } from '../../browser/tabs/tab.js';
import { withoutFragment } from '../../core/addresses.js';
import type { Crawl, FoundPage, PageNews } from '../../core/crawl.js';
import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { hostOf } from '../../core/hosts.js';
import { renderTarget } from '../../core/values/render.js';
import { LINKS_SETTLE_MS } from '../../core/waits/crawl.js';
import { stepsOf } from '../../machine/compile.js';
import type { PageVisit, StepContext } from '../../steps/context.js';
import { loadPage } from '../../verbs/goto.js';
import { behaviourOf } from '../../verbs/index.js';
import { signOfLogout, wasSentToLogin } from '../logins/validity.js';
import { cleanAddress, pageKey, twinKey } from './addresses.js';
import { type Gatekeeper, gateOf } from './document-gate.js';
import { keptHash } from './frontier.js';
import { otherHostReached } from './other-host.js';
import type { Seal } from './seal.js';
import { signOutTest } from './sign-out-links.js';

interface Link {
  url: string;
  signsOut: boolean;
}

const WEB_PAGE = /^(text\/html|application\/xhtml\+xml|$)/i;

const isSameDocument = (one: string, other: string) =>
  pageKey(withoutFragment(one)) === pageKey(withoutFragment(other));

export class Visit implements PageVisit, Gatekeeper {
  isDropped = false;
  private step?: StepContext;
  private gate?: { keeper?: Gatekeeper };
  /** Set once the run has accepted the page. */
  private arrival?: { tab: Tab; url: string; isSettled: boolean };
  /** The address on another host that the page led to, if the tab has since gone back. */
  private ledTo?: string;
  private readonly told = new Set<string>();
  private lastAnswer: Promise<unknown> = Promise.resolve();

  /** `row` is the task's, and gets the address that a redirect led to. `tell` answers whether to go on. */
  constructor(
    private readonly crawl: Crawl,
    private readonly page: FoundPage,
    private readonly row: { url: string },
    private readonly seal: Seal,
    private readonly tell: (news: PageNews) => Promise<boolean>,
  ) {}

  awaits(url: string): boolean {
    return url === this.row.url && !this.arrival;
  }

  async load(step: StepContext, load: () => Promise<void>): Promise<void> {
    const { page } = step.browser.tab;
    this.step = step;
    this.ledTo = undefined;
    this.gate = await gateOf(page);
    this.gate.keeper = this;
    try {
      await load();
    } catch (error) {
      this.openGate();
      // A browser that does not hold responses has not waited for it.
      await this.lastAnswer;
      this.endIfDropped();
      const isBroken = error instanceof TaskError && ['HTTP_ERROR', 'UNREACHABLE'].includes(error.code);
      if (isBroken && (await this.returnFromOtherHost(step))) return;
      throw error;
    }
    if (!this.hasSession(step)) return;
    // The steps of a login may come next.
    this.openGate();
    await this.returnFromOtherHost(step);
  }

  async arrive(step: StepContext, deadline = step.deadline): Promise<void> {
    const { tab } = step.browser;
    if (this.ledTo) await this.ask({ type: 'redirect', url: this.seal.close(this.ledTo) });
    const isSettled = !(await tab.settler.beforeRead(deadline.within(LINKS_SETTLE_MS)));
    this.endIfDropped();
    const [contents, links] = await retryIfGone(deadline, () =>
      Promise.all([tab.callAll(deadline, 'contents'), this.readLinks(step, tab, deadline)]),
    );
    const url = cleanAddress(tab.page.url()) ?? this.row.url;
    // A script that only rewrites the address bar may give many pages the same address.
    const hasMoved = !isSameDocument(cleanAddress(tab.navigation.loaded.url) ?? url, this.row.url);
    if (wasSentToLogin(step.browser, this.row.url) && (await signOfLogout(step.browser, deadline)))
      throw new TaskError(
        'LOGIN_FAILED',
        `${this.row.url} is redirected to a login page. Give the spec a \`session\`, or leave the page out with \`match\`.`,
      );
    if (!WEB_PAGE.test(contents[0]?.type ?? '')) await this.ask({ type: 'file' });
    const shown = contents.map((each) => each.shown).join('');
    const print = isSettled && shown ? keptHash([twinKey(url), shown]) : undefined;
    await this.ask({ type: 'arrival', movedTo: hasMoved ? this.seal.close(url) : undefined, print });
    this.endIfDropped();
    if (hasMoved) this.row.url = url;
    this.arrival = { tab, url, isSettled };
    await this.tellLinks(step, links);
  }

  /** The spec's steps may have brought more links onto the page, and a slow page may have them only now. */
  async leave(signal: AbortSignal): Promise<void> {
    const { step, arrival } = this;
    try {
      if (!step || this.isDropped || signal.aborted) return;
      const deadline = new Deadline(step.spec.limits.step, signal);
      // A `failIf` may have ended the task as its page loaded.
      if (!arrival) return this.isShown(step) ? await this.arrive(step, deadline) : undefined;
      const { tab, url, isSettled } = arrival;
      if ((isSettled && this.onlyReads(step)) || tab.page.isClosed() || cleanAddress(tab.page.url()) !== url)
        return;
      await this.tellLinks(step, (await unlessGone(this.readLinks(step, tab, deadline))) ?? []);
    } finally {
      this.openGate();
    }
  }

  async mayRequest(address: string): Promise<boolean> {
    const { step, arrival } = this;
    const url = cleanAddress(address);
    // A login may go through pages and hosts that are no part of the crawl. Where it ends is still judged.
    if (!step || !url || this.hasSession(step)) return true;
    if (arrival) return !this.onlyReads(step) || hostOf(url) === hostOf(arrival.url);
    return isSameDocument(url, this.row.url) || this.ask({ type: 'redirect', url: this.seal.close(url) });
  }

  async mayShow(status: number, headers: Record<string, string>): Promise<boolean> {
    if (this.arrival || status >= 300) return true;
    const isDownload = /^\s*attachment/i.test(headers['content-disposition'] ?? '');
    const isPage = status !== 204 && !isDownload && WEB_PAGE.test(headers['content-type'] ?? '');
    return isPage || this.ask({ type: 'file' });
  }

  /**
   * A session's `valid` never holds on another host, so it is checked on the page that had the link. If the login
   * has ended, it is renewed and this page is loaded again. If not, the redirect was the page's own.
   */
  private async returnFromOtherHost(step: StepContext): Promise<boolean> {
    const { from, depth } = this.page;
    const session = stepsOf(step.spec)
      .map((each) => behaviourOf(each).session?.(each.args))
      .find(Boolean);
    if (!session?.valid || !from || depth === 0) return false;
    this.ledTo = await otherHostReached(this.crawl, session, this.row.url, step);
    if (this.ledTo) await loadPage(this.seal.open(from), step);
    return this.ledTo !== undefined;
  }

  /** One at a time, because a queue's worker has one open request for a task. */
  private ask(news: PageNews): Promise<boolean> {
    const answer = this.lastAnswer.then(async () => {
      this.isDropped ||= !(await this.tell(news));
      return !this.isDropped;
    });
    this.lastAnswer = answer;
    return answer;
  }

  private openGate(): void {
    if (this.gate) this.gate.keeper = undefined;
  }

  private endIfDropped(): void {
    if (!this.isDropped || !this.step) return;
    // It gets no result, so nothing would show its screenshot.
    this.step.task.settings = { ...this.step.task.settings, screenshots: 'off' };
    throw new TaskError('INTERRUPTED', 'This address is no new page of the crawl.');
  }

  private async readLinks(step: StepContext, tab: Tab, deadline: Deadline): Promise<Link[]> {
    const { follow } = this.crawl;
    if (!follow) return [];
    const target = follow.links && renderTarget(follow.links, step.scope);
    const found = await (target ? tab.callAll(deadline, 'links', target) : tab.callAll(deadline, 'links'));
    const signsOut = this.hasSession(step) ? await signOutTest(tab, deadline) : () => false;
    const urls = found.flat().flatMap((link) => cleanAddress(link) ?? []);
    return urls.map((url) => ({ url, signsOut: signsOut(url) }));
  }

  private async tellLinks(step: StepContext, links: Link[]): Promise<void> {
    const [urls, withheld]: [string[], string[]] = [[], []];
    for (const { url, signsOut } of links) {
      if (this.told.has(url)) continue;
      this.told.add(url);
      const sealed = this.seal.close(url);
      const { origin } = new URL(url);
      const rest = sealed.slice(origin.length);
      // Such a link often has a token against forged requests, which nothing has marked as a secret.
      if (signsOut) withheld.push(origin + step.secrets.redact(rest).replace(/=[^&#]*/g, '=***'));
      else if (step.secrets.areIn(rest)) withheld.push(origin + step.secrets.redact(rest));
      else urls.push(sealed);
    }
    if (urls.length + withheld.length > 0) await this.ask({ type: 'links', urls, withheld });
  }

  /** With a session, another address may be a login page, which is no page of the crawl. */
  private isShown(step: StepContext): boolean {
    const { navigation } = step.browser.tab;
    const url = cleanAddress(navigation.loaded.url);
    const wanted = this.hasSession(step) ? this.row.url : cleanAddress(navigation.sentTo ?? '');
    return !!url && !!wanted && isSameDocument(url, wanted) && !navigation.errorPage({ allowRefusal: false });
  }

  private hasSession({ spec }: StepContext): boolean {
    return stepsOf(spec).some((step) => behaviourOf(step).session);
  }

  /** Whether the spec does nothing but read the page as it came. */
  private onlyReads({ spec, step: opening }: StepContext): boolean {
    const reads = stepsOf(spec).filter((step) => step !== opening);
    return reads.every(
      (step) => behaviourOf(step).readsPage && !JSON.stringify(step.args).includes('"next"'),
    );
  }
}
