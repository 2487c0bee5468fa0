// Notes the writes of a real run, with the site's answers, so that each can be mocked.

import { keepBodies } from '../browser/chromium/response-bodies.js';
import type { BrowserRequest, BrowserSource, UserBrowser } from '../browser/context/user-browser.js';
import type { LoggedRequest } from '../core/requests/log.js';
import { matchesRequest, readPattern } from '../core/requests/pattern.js';
import { isWrite } from '../core/requests/read-or-write.js';
import { writesIn } from '../core/requests/refused-writes.js';
import { wasAccepted } from '../core/requests/request-outcome.js';
import type { TaskResult } from '../core/results.js';
import { isSignInAddress } from '../core/sign-in.js';
import type { Spec } from '../core/spec.js';
import { joinTemplate } from '../core/values/template.js';
import type { MockArgs } from '../verbs/mock.js';

/** They describe the bytes on the wire, not the answer. */
const OF_THE_TRANSFER = /^(content-(length|encoding)|transfer-encoding|connection|keep-alive|:)/;

export interface SeenWrite {
  name: string;
  method: string;
  step: string;
  pattern: string;
  mock: MockArgs;
}

export class WriteCollector implements BrowserSource {
  private readonly browsers: UserBrowser[] = [];
  private readonly answers = new Map<
    LoggedRequest,
    Promise<{ headers: Record<string, string>; body: string }>
  >();

  constructor(private readonly inner: BrowserSource) {}

  async open(request: BrowserRequest): Promise<UserBrowser> {
    const browser = await this.inner.open(request);
    const early = new Map<string, Buffer>();
    this.browsers.push(browser);
    await keepBodies(
      browser.tab.page,
      (method) => method !== 'GET',
      ({ method, url, postData = '' }, body) => early.set(`${method} ${url} ${postData}`, body),
    );
    browser.context.on('response', (response) => {
      const entry = browser.requests.entries.findLast((each) => browser.responses.of(each) === response);
      if (!entry || entry.method === 'GET') return;
      const body =
        early.get(`${entry.method} ${entry.url.href} ${entry.sent}`) ?? response.body().catch(() => '');
      const headers = response.allHeaders().catch(() => response.headers());
      this.answers.set(entry, (async () => ({ headers: await headers, body: String(await body) }))());
    });
    return browser;
  }

  async writesOf(result: TaskResult, spec: Spec): Promise<{ writes: SeenWrite[]; gaps: string[] }> {
    // The setup, which opens a browser first, has a log of its own.
    const browser = this.browsers.find(({ requests }) => requests.hosts === spec.hosts);
    const [writes, gaps]: [SeenWrite[], Set<string>] = [[], new Set()];
    if (!browser) return { writes, gaps: [] };
    const { requests: log, redactor } = browser;
    const id = result.values?.id ?? '';
    // The answer to another run would hold that run's id.
    const template = (text: string) =>
      joinTemplate(text.split(id).flatMap((part, index) => (index > 0 ? [{ name: 'task.id' }, part] : part)));
    const actions = log.actions.filter(({ isInput }) => isInput);
    for (const request of writesIn(log).filter(wasAccepted)) {
      const { method, url, pageUrl } = request;
      const step = result.steps.find((each) => each.id === log.stepIds[request.step]);
      const path = url.pathname.replace(/[^/]*\d[^/]*/g, '*');
      const name = redactor.message(`${method} ${path}`);
      const answer = await this.answers.get(request);
      if (!step || step.id.startsWith('finally') || !actions.some((action) => action.id === request.action))
        continue;
      if (request.cause?.isFromLoop || result.mocks?.some((mock) => matches(mock, request))) continue;
      if (isSignInAddress(url.href) || isSignInAddress(pageUrl)) gaps.add(`${name}, which signs in`);
      else if (answer) {
        const pattern = `${method} ${url.origin}${path}`;
        const isEarlier = (each: LoggedRequest) =>
          each.began < request.began && !each.relayOf && log.stepIds[each.step] !== undefined;
        const skip = log.entries.filter(
          (each) => isEarlier(each) && isWrite(each) && matches(pattern, each),
        ).length;
        const headers = Object.entries(answer.headers).filter(([header]) => !OF_THE_TRANSFER.test(header));
        const mock = {
          mock: pattern,
          status: request.status,
          headers: Object.fromEntries(headers.map(([header, value]) => [header, template(value)])),
          body: template(answer.body),
          skip,
          times: 1,
        };
        writes.push({ name, method, step: `${step.name} (${step.at})`, pattern, mock });
      }
    }
    if (log.entries.some(({ kind }) => kind === 'socket')) gaps.add('what is sent over a socket');
    return { writes, gaps: [...gaps] };
  }
}

function matches(written: string, request: LoggedRequest): boolean {
  const pattern = readPattern(written);
  return pattern !== undefined && matchesRequest(pattern, request);
}
