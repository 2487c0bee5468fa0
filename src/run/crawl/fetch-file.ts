// Fetches robots.txt or a sitemap. Redirects are followed here, so that each hop gets only the headers that are its own.
import { redirectOf } from '../../browser/context/headers.js';
import type { UserBrowser } from '../../browser/context/user-browser.js';
import { isTimeout, reasonOf } from '../../browser/page/errors.js';
import { withAdvice } from '../../browser/page/site-advice.js';
import { type Deadline, unlessAborted } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { isOwnHost } from '../../core/hosts.js';
import { tooLarge } from '../../core/requests/saved-body.js';
import { withinSizeLimit } from '../../http/size-limit.js';
import { getPlainly, goesPlainly, type Reply } from './plain-proxy.js';

const MAX_REDIRECTS = 10;

interface Fetching {
  browser: UserBrowser;
  deadline: Deadline;
  /** The spec's own. */
  hosts: string[];
  /** If given, a redirect may lead only to these. */
  staysOn?: string[];
}

export async function fetchFile(
  first: string,
  fetching: Fetching,
): Promise<{ status: number; bytes: Buffer }> {
  const { staysOn } = fetching;
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await fetchOnce(new URL(url), fetching);
    const next = redirectOf(response);
    if (!next) return { status: response.status(), bytes: await response.body() };
    if (staysOn && !isOwnHost(next, staysOn))
      throw new TaskError('NOT_ALLOWED', `${first} is redirected to another host: ${next}.`);
    url = next;
  }
  throw new TaskError('HTTP_ERROR', `${first} was redirected more than ${MAX_REDIRECTS} times.`);
}

async function fetchOnce(url: URL, { browser, deadline, hosts }: Fetching) {
  if (browser.blocks?.(url.href))
    throw new TaskError('NOT_ALLOWED', `The service keeps this run from ${url.host}.`);
  const headers = isOwnHost(url.href, hosts) ? browser.options.headers : undefined;
  const timeout = Math.ceil(Math.max(deadline.left, 1));
  const signal = AbortSignal.timeout(timeout);
  const sending = withinSizeLimit<Reply>(url, () =>
    goesPlainly(url, browser.options)
      ? getPlainly(url, { options: browser.options, hosts, headers, signal })
      : browser.context.request.get(url.href, { headers, maxRedirects: 0, maxRetries: 1, timeout }),
  );
  const response = await unlessAborted(sending, deadline.signal).catch((error) => {
    deadline.signal.throwIfAborted();
    const reason = reasonOf(error);
    const why =
      isTimeout(error) || signal.aborted
        ? `had no whole answer after ${deadline}`
        : `could not be reached (${reason})`;
    throw new TaskError('UNREACHABLE', withAdvice(`${url.href} ${why}.`, reason));
  });
  if (!response) throw tooLarge(url.href);
  return response;
}
