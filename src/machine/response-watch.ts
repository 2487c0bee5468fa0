// A step's `response`: the request that its action must cause, and what the site answered.

import { keepBodies } from '../browser/chromium/response-bodies.js';
import { tokensIn } from '../browser/context/tokens.js';
import { raced } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Json, JsonObject } from '../core/json.js';
import { STREAM_TYPE } from '../core/requests/error-in-body.js';
import type { ExpectedStatus, LoggedRequest, PageAction } from '../core/requests/log.js';
import { describeRequest, nameOf } from '../core/requests/messages.js';
import { matchesRequest, type RequestPattern } from '../core/requests/pattern.js';
import {
  hasExpectedStatus,
  isPending,
  lastHop,
  refusalOf,
  wasAccepted,
} from '../core/requests/request-outcome.js';
import {
  bodyOf,
  decodeBody,
  LARGEST_BODY_MB,
  parseExactJson,
  savedHeaders,
  tooLarge,
} from '../core/requests/saved-body.js';
import type { Template } from '../core/values/template.js';
import { RESPONSE_BODY_MS } from '../core/waits/browser.js';
import type { StepContext } from '../steps/context.js';
import { patternIn } from '../steps/request-pattern.js';
import { streamText } from './stream-text.js';

const MOST_LISTED = 6;

/** A subscription that says nothing holds up no page, but a step that asks for its answer needs one. */
const isUnanswered = (request: LoggedRequest) =>
  isPending(request) || (request.status ?? request.ended) === undefined;

export interface ResponseArgs {
  response?: Template;
  save?: string;
  status?: ExpectedStatus;
}

export class ResponseWatch {
  private readonly pattern: RequestPattern;
  private readonly bodies = new Map<string, Buffer>();
  stop = async () => {};

  private constructor(
    private readonly context: StepContext,
    private readonly args: ResponseArgs & { response: Template },
  ) {
    this.pattern = patternIn(args.response, context.scope);
  }

  /** Before the action. Undefined for a step with no `response`. */
  static async begin(context: StepContext): Promise<ResponseWatch | undefined> {
    const { response, status, save } = context.step.args as ResponseArgs;
    if (response === undefined) return undefined;
    const watch = new ResponseWatch(context, {
      response,
      status,
      save: context.verb.savesOwnResult ? undefined : save,
    });
    if (watch.args.save !== undefined)
      watch.stop = await keepBodies(
        context.browser.tab.page,
        (method, url) => matchesRequest(watch.pattern, { method, url: new URL(url) }),
        ({ method, url, postData = '' }, body) => watch.bodies.set(`${method} ${url} ${postData}`, body),
      );
    return watch;
  }

  hasBegun(action: PageAction): boolean {
    return this.matches(action).length > 0;
  }

  /** Waits for the answer, fails unless it is the one that the step asks for, and saves it. */
  async require(action: PageAction): Promise<void> {
    const { context, args } = this;
    const request = await this.answered(action);
    context.task.state.hasChecked ||= context.step.at.file === context.spec.at.file;
    if (args.save === undefined) return;
    const saved = await this.read(request);
    if (context.secrets.taskHasAny())
      for (const token of tokensIn('', [saved.body, saved.request])) context.secrets.add(token);
    for (const token of tokensIn('', saved.headers)) context.secrets.add(token);
    context.scope.save(args.save, saved);
  }

  private caused({ id, startedAt }: PageAction): LoggedRequest[] {
    // A poll that was running before would have come anyway.
    return this.context.browser.requests.entries.filter(
      ({ action, cause, relayOf }) =>
        action === id && !relayOf && !(cause?.isFromLoop && cause.origin < startedAt),
    );
  }

  private matches(action: PageAction): LoggedRequest[] {
    return this.caused(action).filter(
      (request) => request.kind !== 'socket' && matchesRequest(this.pattern, request),
    );
  }

  private async answered(action: PageAction): Promise<LoggedRequest> {
    const { browser, deadline, scope } = this.context;
    const { status, response } = this.args;
    const fits = (request: LoggedRequest) =>
      status === undefined
        ? wasAccepted(request) && wasAccepted(lastHop(request))
        : [request, lastHop(request)].some((hop) => hasExpectedStatus(hop, status));
    let last: LoggedRequest | undefined;
    do {
      // The page shows the answer to the latest, as when it searches at each key.
      const matches = this.matches(action);
      last =
        matches.findLast((request) => !request.wasGivenUp || request.status !== undefined) ?? matches.at(-1);
      if (!last || isUnanswered(last) || isUnanswered(lastHop(last))) continue;
      await browser.responses.readAll([lastHop(last)]);
      if (fits(last)) return last;
      if (!refusalOf(lastHop(last)) || !(await browser.tab.requests.mayTryAgain([last], deadline))) break;
    } while (await deadline.poll(browser.requests.ended.next));

    const details = { isAfterInput: true };
    if (last && isUnanswered(lastHop(last)))
      throw new TaskError('NOT_SETTLED', `${nameOf(last)} had no answer after ${deadline}.`, details);
    const wanted = status === undefined ? '' : ` The step's "status" asks for ${status}.`;
    if (last)
      throw new TaskError(
        'HTTP_ERROR',
        `${describeRequest(refusalOf(last) ? last : lastHop(last))}.${wanted}`,
        details,
      );
    const sent = [
      ...new Set(
        this.caused(action)
          .filter(({ kind }) => kind === 'fetch' || kind === 'page')
          .map(nameOf),
      ),
    ];
    const actual = sent.slice(0, MOST_LISTED).join(', ') || 'nothing';
    const expected = scope.label(response);
    throw new TaskError(
      'CHECK_FAILED',
      `The step caused no request for ${expected} within ${deadline}. It sent ${actual}.`,
      { ...details, expected, actual },
    );
  }

  private async read(
    request: LoggedRequest,
  ): Promise<JsonObject & { headers: Json; body: Json; request: Json }> {
    const [name, answer] = [nameOf(request), lastHop(request)];
    const { type = '', status = 0 } = answer;
    const headers = this.context.browser.responses.of(answer)?.headers() ?? {};
    if (Number(headers['content-length']) > LARGEST_BODY_MB * 2 ** 20) throw tooLarge(name);
    const text = status === 204 ? '' : await this.textOf(answer, type);
    if (text.length > LARGEST_BODY_MB * 2 ** 20) throw tooLarge(name);
    const { method, url, sentType = '' } = request;
    const sent = this.sentBy(request);
    const sentBody =
      sent &&
      (sentType.includes('urlencoded')
        ? Object.fromEntries(new URLSearchParams(sent))
        : (parseExactJson(sent) ?? sent));
    return {
      status,
      headers: savedHeaders(headers),
      body: bodyOf(text, type, name),
      request: { method, url: url.href, body: sentBody },
    };
  }

  /** The log's own copy is cut short. Null if the browser does not tell, as for an upload. */
  private sentBy(request: LoggedRequest): string | null {
    return this.context.browser.responses.of(request)?.request().postData() ?? null;
  }

  private async textOf(answer: LoggedRequest, type: string): Promise<string> {
    const { browser, deadline } = this.context;
    const streamed = STREAM_TYPE.test(type) ? await streamText(answer, browser.tab, deadline) : undefined;
    if (streamed !== undefined) return streamed;
    while (answer.ended === undefined && (await deadline.poll(browser.requests.ended.next)));
    const kept = this.bodies.get(`${answer.method} ${answer.url.href} ${this.sentBy(answer) ?? ''}`);
    const asking = kept || answer.ended === undefined ? undefined : browser.responses.of(answer)?.body();
    const bytes = kept ?? (asking && (await raced(asking, RESPONSE_BODY_MS).catch(() => undefined)));
    if (bytes instanceof Buffer) return decodeBody(bytes, type);
    const why =
      answer.ended === undefined
        ? `had not ended after ${deadline}`
        : 'was dropped by the browser before it could be saved';
    throw new TaskError('CHECK_ERROR', `The response to ${nameOf(answer)} ${why}.`, { isAfterInput: true });
  }
}
