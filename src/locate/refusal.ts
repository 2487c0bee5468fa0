import type { PageElement } from '../browser/element.js';
import type { Sketch } from '../core/fingerprint.js';
import { isAllowedHost, isOwnHost } from '../core/hosts.js';
import { hasWords, quoted } from '../core/text.js';
import type { Chosen, Climb } from './climb.js';

/** Why an element that the spec did not name itself is out of bounds. */
export function outOfBounds(
  { spec, scope, typesSecret }: Climb,
  element: PageElement,
  sketch: Sketch,
  by: Chosen['by'],
): string | undefined {
  const url = element.frame.url();
  const { host } = new URL(url);
  if (typesSecret && host !== '' && !isOwnHost(url, spec.hosts))
    return `a secret is typed only on the spec's own hosts, and it is on ${host}`;
  if (by !== 'model') return undefined;
  const banned = spec.never.find((words) => sketch.names.some((name) => hasWords(name, scope.label(words))));
  if (banned !== undefined) return `"never" has ${quoted(banned)}`;
  const [, leadsTo] = /^([^/#]+)\//.exec(sketch.href ?? '') ?? [];
  if (leadsTo === undefined) return undefined;
  const address = `https://${leadsTo}`;
  const isAllowed = isOwnHost(address, spec.hosts) || isAllowedHost(address, spec.allow);
  return isAllowed ? undefined : `it leads to ${leadsTo}, which "allow" does not have`;
}
