// A page that lags may close a stream before it hears that the stream broke. Only the request log then shows the break.

import type { Delivery } from '../browser/streams/traffic.js';
import type { LoggedRequest } from '../core/requests/log.js';

export function withNetworkFaults(all: Delivery[], log: LoggedRequest[], actionAt: number): Delivery[] {
  return all.map((delivery) => {
    const { kind, method, url, isStream, isOpen, hasEnd, fault } = delivery;
    if (kind !== 'request' || !isStream || isOpen || hasEnd || fault) return delivery;
    const tries = all.filter((each) => each.since >= actionAt && each.method === method && each.url === url);
    const logged = log.filter(
      (each) => each.startedAt >= actionAt && each.method === method && each.url.href === url,
    );
    // Only their order tells tries at one address apart.
    const hasFailed = logged.length === tries.length && logged[tries.indexOf(delivery)]?.failure;
    return hasFailed ? { ...delivery, fault: 'broke off' } : delivery;
  });
}
