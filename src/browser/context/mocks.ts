// Answers a task's requests in the site's place.

import { setTimeout as delay } from 'node:timers/promises';
import type { BrowserContext, Route } from 'playwright';
import { matchesRequest, type RequestPattern } from '../../core/requests/pattern.js';
import { sendsWrite } from '../requests/recorder.js';
import type { UserBrowser } from './user-browser.js';

export interface Mock {
  /** The pattern as it was written. */
  name: string;
  pattern: RequestPattern;
  /** Undefined to have the request fail on the network. */
  response?: Parameters<Route['fulfill']>[0];
  delay?: number;
  /** If set, it matches only writes, and this many of them go to the site first. */
  skip?: number;
  times?: number;
}

export class Mocks {
  /** How many requests have matched each. */
  private readonly counts = new Map<Mock, number>();
  private readonly routed = new Map<BrowserContext, (route: Route) => Promise<void>>();
  private readonly answering = new Set<Promise<void>>();
  private readonly ending = new AbortController();

  /** Those that have answered a request. */
  get met(): Mock[] {
    return [...this.counts].flatMap(([mock, count]) => (count > (mock.skip ?? 0) ? mock : []));
  }

  add(mock: Mock): void {
    this.counts.set(mock, 0);
  }

  /** Each user of the task has a context of their own. A person's other tabs are left alone. */
  async applyTo(browser: UserBrowser): Promise<void> {
    const { context } = browser;
    if (this.counts.size === 0 || this.routed.has(context)) return;
    // A page may close with its requests under way.
    const onRoute = async (route: Route) => {
      const answer = (browser.hasSent(route.request()) ? this.answer(route) : route.fallback()).catch(
        () => {},
      );
      this.answering.add(answer);
      await answer;
      this.answering.delete(answer);
    };
    this.routed.set(context, onRoute);
    await context.route('**', onRoute);
  }

  /** A context may outlive its task. */
  async remove(): Promise<void> {
    // A request that still waits for its `delay` would be let through to the site.
    this.ending.abort();
    await Promise.all(this.answering);
    await Promise.allSettled([...this.routed].map(([context, onRoute]) => context.unroute('**', onRoute)));
  }

  private async answer(route: Route): Promise<void> {
    const request = { method: route.request().method(), url: new URL(route.request().url()) };
    // The latest mock wins, until it is used up.
    for (const [mock, count] of [...this.counts].reverse()) {
      const { pattern, skip = 0, times = Infinity, response } = mock;
      if (count >= skip + times || !matchesRequest(pattern, request)) continue;
      if (mock.skip !== undefined && !sendsWrite(route.request())) continue;
      this.counts.set(mock, count + 1);
      if (count < skip) continue;
      if (mock.delay)
        await delay(mock.delay, undefined, { ref: false, signal: this.ending.signal }).catch(() => {});
      return response ? route.fulfill(response) : route.abort();
    }
    return route.fallback();
  }
}
