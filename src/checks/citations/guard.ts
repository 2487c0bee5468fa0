// A page chose the addresses that `citations` loads, so it must not be able to point them at this machine's network.
import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';

export type Guard = (address: string) => boolean;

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

export function hostnameOf(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, '');
}

export async function addressesOf(hosts: readonly string[]): Promise<string[]> {
  const found = hosts.map((host) => lookup(hostnameOf(`http://${host}`), { all: true }).catch(() => []));
  return (await Promise.all(found)).flat().map(({ address }) => address);
}
