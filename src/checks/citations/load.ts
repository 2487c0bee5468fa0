import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { Agent, fetch, type Response } from 'undici';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';
import { type Guard, hostnameOf } from './guard.js';

const MOST_REDIRECTS = 10;
export const MOST_BYTES = 10_000_000;

export interface Loaded {
  type: string;
  /** Undefined when it was not asked for, or is too large. */
  body?: Buffer;
}

const refusal = (address: string) =>
  new Error(`leads to the private address ${address}, and the spec's own hosts are not of that kind`);

/** The connection goes to the very addresses that were looked at, so a second answer from DNS cannot change them. */
function guardedLookup(mayReach: Guard): LookupFunction {
  return (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      const barred = found?.find(({ address }) => !mayReach(address));
      if (error || barred) done(error ?? refusal(barred?.address ?? ''), []);
      else done(null, options.all ? found : (found[0]?.address ?? ''), found[0]?.family);
    });
}

async function bodyOf(response: Response): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MOST_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Loads a source with no cookies or headers of the task's. `failure` finishes a sentence about its address. */
export async function loadSource(
  address: string,
  { mayReach, deadline, needsBody }: { mayReach: Guard; deadline: Deadline; needsBody: boolean },
): Promise<Loaded | { failure: string }> {
  const dispatcher = new Agent({ connect: { lookup: guardedLookup(mayReach) } });
  const timeout = AbortSignal.timeout(deadline.ms);
  const signal = AbortSignal.any([deadline.signal, timeout]);
  const headers = { 'user-agent': 'Mozilla/5.0 (compatible; taskrun)', accept: 'text/html, */*;q=0.8' };
  try {
    for (let [url, hops] = [address, 0]; hops <= MOST_REDIRECTS; hops++) {
      if (!/^https?:/.test(url)) return { failure: 'leads to an address that is not on the web' };
      // An address in figures is never looked up.
      if (isIP(hostnameOf(url)) && !mayReach(hostnameOf(url))) throw refusal(hostnameOf(url));
      const response = await fetch(url, { dispatcher, signal, headers, redirect: 'manual' });
      const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
      if (location) url = new URL(location, url).href;
      else if (!response.ok) return { failure: `answered with HTTP ${response.status}` };
      else
        return {
          type: response.headers.get('content-type') ?? '',
          body: needsBody ? await bodyOf(response) : undefined,
        };
    }
    return { failure: `redirects more than ${MOST_REDIRECTS} times` };
  } catch (error) {
    deadline.signal.throwIfAborted();
    if (timeout.aborted) return { failure: `did not answer within ${deadline}` };
    const cause = (error as Error).cause ?? error;
    const reason = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    return { failure: reason?.startsWith('leads to') ? reason : `could not be loaded (${reason})` };
  } finally {
    await dispatcher.destroy();
  }
}
