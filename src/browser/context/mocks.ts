// Answers a task's requests in the site's place.
import { setTimeout as delay } from 'node:timers/promises';
import type { BrowserContext, Route } from 'playwright';
import { matchesRequest, type RequestPattern } from '../../core/requests/pattern.js';

export interface Mock {
  /** The pattern as it was written. */
  name: string;
  pattern: RequestPattern;
  /** Undefined to have the request fail on the network. */
  response?: Parameters<Route['fulfill']>[0];
  delay?: number;
  /** How many matching requests go to the site first, and how many are answered after them. */
  skip?: number;
  times?: number;
}

export class Mocks {
  /** How many requests have matched each. */
  private readonly counts = new Map<Mock, number>();
  private readonly routed = new Set<BrowserContext>();

  /** Those that have answered a request. */
  get met(): Mock[] {
    return [...this.counts].flatMap(([mock, count]) => (count > (mock.skip ?? 0) ? mock : []));
  }

  add(mock: Mock): void {
    this.counts.set(mock, 0);
  }

  /** Each user of the task has a context of their own. */
  async applyTo(context: BrowserContext): Promise<void> {
    if (this.counts.size === 0 || this.routed.has(context)) return;
    this.routed.add(context);
    await context.route('**', this.onRoute);
  }

  /** A context may outlive its task. */
  async remove(): Promise<void> {
    await Promise.allSettled([...this.routed].map((context) => context.unroute('**', this.onRoute)));
  }

  // A page may close with its requests under way.
  private readonly onRoute = (route: Route) => this.answer(route).catch(() => {});

  private async answer(route: Route): Promise<void> {
    const request = { method: route.request().method(), url: new URL(route.request().url()) };
    // The latest mock wins, until it is used up.
    for (const [mock, count] of [...this.counts].reverse()) {
      const { pattern, skip = 0, times = Infinity, response } = mock;
      if (count >= skip + times || !matchesRequest(pattern, request)) continue;
      this.counts.set(mock, count + 1);
      if (count < skip) continue;
      if (mock.delay) await delay(mock.delay, undefined, { ref: false });
      return response ? route.fulfill(response) : route.abort();
    }
    return route.fallback();
  }
}
