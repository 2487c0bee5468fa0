import type { Request } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { clip } from '../../core/text.js';
import type { Tab } from '../tab.js';
import type { Arrival } from './navigation.js';

/** Statistics and long polls are sent as writes are, and change nothing that a task is about. */
const ASIDE =
  /(?<![a-z])(track\w*|analytics?|metrics?|telemetry|beacon|collect|logs?|logging|stats|rum|sentry|ping|heartbeat|\w*poll\w*|connect|listen|socket)(?![a-z])/i;
const TELLS_OF_TROUBLE =
  /error|fail|could ?n[o'’]t|can ?n?[o'’]t|unable|wrong|unavailable|problem|sorry|busy|offline|again|retry|too many|not (been )?s(aved|ent)|fehl|erreur|échec|失败|错误|出错|异常|重试|繁忙|エラー|失敗/i;

const siteOf = (url: string) =>
  URL.canParse(url) ? new URL(url).hostname.split('.').slice(-2).join('.') : '';
const nameOf = (request: Request) => `${request.method()} ${new URL(request.url()).pathname}`;

/** Whether a page's script is asking its own site to change something. */
export function isWrite(request: Request, pageUrl: string): boolean {
  if (!/^(POST|PUT|PATCH|DELETE)$/.test(request.method()) || !/^(fetch|xhr)$/.test(request.resourceType()))
    return false;
  const { hostname, pathname } = new URL(request.url());
  return siteOf(request.url()) === siteOf(pageUrl) && !ASIDE.test(hostname + pathname);
}

interface Action {
  doneOn: Arrival;
  /** The site took one of its writes, so another that fails may have been a side matter. */
  wasTaken: boolean;
}

/** What a tab's actions have sent to the site. A page may say "Saved" before the answer, and whatever the answer. */
export class Writes {
  private action?: Action;
  private readonly open = new Map<Request, Action>();
  /** By name, so that a later try that works takes the failure back. */
  private readonly failed = new Map<string, { action: Action; fault: string }>();

  constructor(private readonly tab: Tab) {
    const { page } = tab;
    page.on('request', (request) => {
      if (this.action?.doneOn === tab.navigation.arrival && isWrite(request, page.url()))
        this.open.set(request, this.action);
    });
    page.on('response', (response) => {
      const status = response.status();
      this.end(response.request(), status >= 500 || status === 429 ? `HTTP ${status}` : undefined);
    });
    page.on('requestfailed', (request) => {
      const reason = request.failure()?.errorText ?? 'no answer';
      if (/ABORTED|BLOCKED|cancel/i.test(reason)) this.open.delete(request);
      else this.end(request, reason);
    });
  }

  /** What is sent from now until `endAction` is the action's doing. */
  beginAction(): void {
    this.action = { doneOn: this.tab.navigation.arrival, wasTaken: false };
  }

  endAction(): void {
    this.action = undefined;
  }

  get areOpen(): boolean {
    return this.open.size > 0;
  }

  forget(): void {
    this.open.clear();
    this.failed.clear();
  }

  /** Waits for the site's answers, and gives the error for one that does not come. */
  async answered(deadline: Deadline): Promise<TaskError | undefined> {
    for (;;) {
      const [request] = [...this.open].find(([, { doneOn }]) => doneOn === this.tab.navigation.arrival) ?? [];
      if (!request) return undefined;
      if (await deadline.poll()) continue;
      return new TaskError(
        'NOT_SETTLED',
        `The site had not answered ${clip(nameOf(request), 100)} after ${deadline}, so what the page shows may not be final. ` +
          'Raise the timeout, or put a "wait" for what ready looks like before this.',
      );
    }
  }

  /** The error for a write that failed while the page lets on nothing. What a page tells is for the spec to judge. */
  async hiddenFailure(deadline: Deadline): Promise<TaskError | undefined> {
    const [name, failure] = [...this.failed].find(([, { action }]) => !action.wasTaken) ?? [];
    if (!name || !failure) return undefined;
    if (TELLS_OF_TROUBLE.test(await this.tab.text(deadline))) return void this.failed.clear();
    return new TaskError(
      'HTTP_ERROR',
      `The checks held, but ${clip(name, 100)} had failed (${failure.fault}), and the page does not show it. ` +
        'If it is meant to fail, put a "wait" for what the page then shows after that step.',
      { expected: 'a request that the site took', actual: failure.fault },
    );
  }

  private end(request: Request, fault: string | undefined): void {
    const action = this.open.get(request);
    this.open.delete(request);
    if (!fault && this.failed.size > 0 && URL.canParse(request.url())) this.failed.delete(nameOf(request));
    if (action && fault) this.failed.set(nameOf(request), { action, fault });
    else if (action) action.wasTaken = true;
  }
}
