// A page chose the addresses that `citations` loads, so it must not be able to point them at this machine's network.
import { promises as dns, lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent, fetch, type Response } from 'undici';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/errors.js';

const MAX_REDIRECTS = 10;
export const MAX_BYTES = 10_000_000;

export interface Loaded {
  type: string;
  /** Undefined when it was not asked for, or is too large. */
  body?: Buffer;
}

const refusal = (address: string) =>
  new Error(`leads to the private address ${address}, and the spec's own hosts are not of that kind`);

/** Connects to exactly the addresses that were checked, so a second DNS response cannot change them. */
function guardedLookup(mayReach: Guard): LookupFunction {
  return (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      const blocked = found?.find(({ address }) => !mayReach(address));
      if (error || blocked) done(error ?? refusal(blocked?.address ?? ''), []);
      else done(null, options.all ? found : (found[0]?.address ?? ''), found[0]?.family);
    });
}

async function bodyOf(response: Response): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BYTES) return undefined;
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
    for (let [url, hops] = [address, 0]; hops <= MAX_REDIRECTS; hops++) {
      if (!/^https?:/.test(url)) return { failure: 'leads to an address that is not on the web' };
      // An IP address never goes through the DNS lookup.
      if (isIP(hostnameOf(url)) && !mayReach(hostnameOf(url))) throw refusal(hostnameOf(url));
      const response = await fetch(url, { dispatcher, signal, headers, redirect: 'manual' });
      const location = response.status >= 300 && response.status < 400 && response.headers.get('location');
      const type = response.headers.get('content-type') ?? '';
      if (location) url = new URL(location, url).href;
      else if (!response.ok) return { failure: `answered with HTTP ${response.status}` };
      else return { type, body: needsBody ? await bodyOf(response) : undefined };
    }
    return { failure: `redirects more than ${MAX_REDIRECTS} times` };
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

type Guard = (address: string) => boolean;

/** `unicast` is the public internet. The private ranges count as one, and IPv4 inside IPv6 as IPv4. */
function zoneOf(address: string): string {
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  if (range === 'unicast' && parsed.kind() === 'ipv6' && !parsed.match(ipaddr.parseCIDR('2000::/3')))
    return 'reserved';
  return /^(private|uniqueLocal|carrierGradeNat)$/.test(range) ? 'private' : range;
}

/** Lets through public addresses, and those of the same kind as one of `own`. */
export function guardFor(own: string[]): Guard {
  const zones = new Set(['unicast', ...own.map(zoneOf)]);
  return (address) => zones.has(zoneOf(address));
}

function hostnameOf(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, '');
}

export async function addressesOf(hosts: readonly string[]): Promise<string[]> {
  const found = hosts.map((host) => dns.lookup(hostnameOf(`http://${host}`), { all: true }).catch(() => []));
  return (await Promise.all(found)).flat().map(({ address }) => address);
}
