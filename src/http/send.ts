// Sends one request with a user's login. Redirects are followed here, so that each hop gets only what is its own.

import type { APIRequestContext, APIResponse } from 'playwright';
import { redirectOf } from '../browser/context/headers.js';
import { isTimeout, reasonOf } from '../browser/page/errors.js';
import { withAdvice } from '../browser/page/site-advice.js';
import { unlessAborted } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { isOwnHost } from '../core/hosts.js';
import { hasErrorInBody } from '../core/requests/error-in-body.js';
import type { LoggedRequest } from '../core/requests/log.js';
import { nameOf } from '../core/requests/messages.js';
import { isPlainGet } from '../core/requests/read-or-write.js';
import { decodeBody, tooLarge } from '../core/requests/saved-body.js';
import { isSignInMarkup } from '../core/sign-in.js';
import type { StepContext } from '../steps/context.js';
import { LARGEST_BODY, withinSizeLimit } from './size-limit.js';

const MOST_REDIRECTS = 20;

type FetchOptions = NonNullable<Parameters<APIRequestContext['fetch']>[1]>;

export interface Outgoing {
  method: string;
  url: URL;
  /** The step's own, in lower case. */
  headers: Record<string, string>;
  payload?: { options: Pick<FetchOptions, 'data' | 'multipart'>; type?: string; text: string };
}

export interface Answer {
  /** Each hop, as the request log would have it. */
  hops: [LoggedRequest, ...LoggedRequest[]];
  status: number;
  headers: Record<string, string>;
  text: string;
}

async function headersFor({ method, url, headers, payload }: Outgoing, { browser, spec }: StepContext) {
  const isOwn = isOwnHost(url.href, spec.hosts);
  const isOfPage =
    URL.canParse(browser.tab.page.url()) && new URL(browser.tab.page.url()).origin === url.origin;
  const extra = Object.entries((isOwn && browser.options.headers) || {}).map(([name, value]) => [
    name.toLowerCase(),
    value,
  ]);
  return {
    // Frameworks refuse a write that does not say which page it comes from.
    ...(isOfPage && method !== 'GET' && { origin: url.origin }),
    ...(payload?.type && { 'content-type': payload.type }),
    ...(await browser.login.headersFor(url)),
    ...Object.fromEntries(extra),
    ...headers,
  };
}

/** `isWritten`: the step wrote the address, and the site did not redirect to it. */
function requireAllowed(
  { url, headers, payload }: Outgoing,
  isWritten: boolean,
  { spec, secrets, browser }: StepContext,
): void {
  if (!/^https?:$/.test(url.protocol))
    throw new TaskError(
      'BAD_VALUE',
      'A request needs an address that starts with http:// or https://. For a path, set baseUrl or open a page first.',
    );
  if (browser.blocks?.(url.href))
    throw new TaskError('NOT_ALLOWED', `The service keeps this run from ${url.host}.`);
  const holdsSecret = secrets.areIn(
    [...Object.values(headers), payload?.text, isWritten && url.href].join('\n'),
  );
  if (holdsSecret && !isOwnHost(url.href, spec.hosts))
    throw new TaskError(
      'NOT_ALLOWED',
      `The request holds a secret, and ${url.host} is not a host that the spec names, so it was not sent there.`,
    );
}

async function fetchOnce(
  outgoing: Outgoing,
  entry: LoggedRequest,
  context: StepContext,
): Promise<APIResponse> {
  const { browser, deadline } = context;
  const { method, url, payload } = outgoing;
  const options = {
    method,
    headers: await headersFor(outgoing, context),
    ...payload?.options,
    maxRedirects: 0,
    timeout: Math.max(deadline.left, 1),
  };
  const sending = withinSizeLimit(url, () => browser.context.request.fetch(url.href, options));
  const response = await unlessAborted(sending, deadline.signal).catch((error) => {
    deadline.signal.throwIfAborted();
    const doubt =
      /^(GET|HEAD)$/.test(method) || /ECONNREFUSED|ENOTFOUND/.test(reasonOf(error))
        ? ''
        : ' The site may have it or not.';
    const why = isTimeout(error)
      ? `had no whole answer after ${deadline}`
      : `failed on the network (${reasonOf(error)})`;
    throw new TaskError('UNREACHABLE', withAdvice(`${nameOf(entry)} ${why}.${doubt}`, reasonOf(error)), {
      isAfterInput: true,
    });
  });
  if (!response) throw tooLarge(nameOf(entry));
  return response;
}

function entryFor({ method, url, payload }: Outgoing, pageUrl: string): LoggedRequest {
  const place = { began: 0, document: -1, step: -1, action: -1, pageUrl };
  return {
    ...place,
    kind: 'fetch',
    startedAt: Date.now(),
    method,
    url,
    sent: payload?.text ?? '',
    sentType: payload?.type,
  };
}

function redirected({ method, url, headers, payload }: Outgoing, status: number, next: URL): Outgoing {
  const isResent = status >= 307 || method === 'HEAD';
  const { 'content-type': _ofThePayload, ...rest } = headers;
  const staysHome = next.origin === url.origin || next.origin === `https://${url.host}`;
  return {
    method: isResent ? method : 'GET',
    url: next,
    headers: staysHome ? (isResent ? headers : rest) : {},
    payload: isResent ? payload : undefined,
  };
}

/** With `stopsAt`, a redirect of that status is the answer. */
export async function send(first: Outgoing, context: StepContext, stopsAt?: unknown): Promise<Answer> {
  let outgoing = first;
  let entry = entryFor(first, first.url.href);
  const hops: Answer['hops'] = [entry];
  for (;;) {
    requireAllowed(outgoing, outgoing === first, context);
    const response = await fetchOnce(outgoing, entry, context);
    const [status, headers, bytes] = [response.status(), response.headers(), await response.body()];
    await response.dispose();
    const type = headers['content-type'] ?? '';
    Object.assign(entry, { status, type, ended: 0, endedAt: Date.now() });
    const next = status === stopsAt ? undefined : redirectOf(response);
    if (!next) {
      if (status !== stopsAt && headers.location && status >= 300 && status < 400)
        throw new TaskError('HTTP_ERROR', `${nameOf(entry)} was redirected to what is not a web address.`, {
          isAfterInput: true,
        });
      if (bytes.length > LARGEST_BODY) throw tooLarge(nameOf(entry));
      const text = await decodeBody(bytes, type);
      entry.answer = text.slice(0, 50_000);
      entry.hasErrorInside = status < 400 && hasErrorInBody(text, isPlainGet(entry));
      entry.showsSignIn = type.includes('html') && isSignInMarkup(text);
      return { hops, status, headers, text };
    }
    if (hops.length > MOST_REDIRECTS)
      throw new TaskError(
        'HTTP_ERROR',
        `${nameOf(hops[0])} was redirected more than ${MOST_REDIRECTS} times.`,
        { isAfterInput: true },
      );
    outgoing = redirected(outgoing, status, new URL(next));
    entry.next = entryFor(outgoing, first.url.href);
    entry = entry.next;
    hops.push(entry);
  }
}
