import type { BrowserContextOptions } from 'playwright';
import type { BrowserOptions } from '../../core/browser-options.js';
import { TaskError, UsageError } from '../../core/errors.js';
import type { SecretCollector } from '../../core/secrets/redactor.js';
import type { Scope } from '../../core/values/scope.js';
import { playwright } from './executable.js';

const PLAIN_HEADER = /^(accept|user-agent$|referer$|origin$|content-type$|cache-control$|pragma$|dnt$)/i;
const SECRET_HEADER = /auth|token|key|secret|pass|cookie/i;
/** Masking a shorter value, such as `1` or `staging`, would garble reports and hide nothing of worth. */
const SHORTEST_SECRET_HEADER = 8;

/** Fills in the proxy and the headers, and makes their credentials secrets. */
export function filledIn(options: BrowserOptions, scope: Scope, keeper: SecretCollector): BrowserOptions {
  const fill = <T extends Record<string, string>>(templates: T) =>
    Object.fromEntries(Object.entries(templates).map(([key, value]) => [key, scope.text(value)])) as T;
  const headers = options.headers && fill(options.headers);
  for (const [name, value] of Object.entries(headers ?? {})) {
    const isSecret =
      SECRET_HEADER.test(name) || (value.length >= SHORTEST_SECRET_HEADER && !PLAIN_HEADER.test(name));
    if (isSecret) for (const part of [value, value.replace(/^\w+ +/, '')]) keeper.add(part);
    if (/[^\t -~]/.test(value.trim()))
      throw new TaskError('BAD_VALUE', `The header ${name} has a line break or a character outside ASCII.`);
  }
  const trimmed =
    headers && Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, value.trim()]));
  return { ...options, headers: trimmed, proxy: options.proxy && proxyOf(fill(options.proxy), keeper) };
}

function proxyOf(
  written: NonNullable<BrowserOptions['proxy']>,
  keeper: SecretCollector,
): BrowserOptions['proxy'] {
  // Read by hand, because a password that is put into an address may hold any character.
  const [, scheme = 'http://', user, pass, host = ''] =
    /^(\w+:\/\/)?(?:([^:]*)(?::(.*))?@)?(.*)$/s.exec(written.server.trim()) ?? [];
  const { username = user && decoded(user), password = pass && decoded(pass), bypass } = written;
  for (const secret of [username, password, password && `${username}:${password}`]) keeper.add(secret ?? '');
  if (!/^(https?|socks[45]):/.test(scheme) || !URL.canParse(scheme + host))
    throw new TaskError('BAD_VALUE', "The proxy's address cannot be read. Write it as http://host:port.");
  return { server: scheme + host, username, password, bypass };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export async function contextOptions(options: BrowserOptions): Promise<BrowserContextOptions> {
  const { device, viewport, locale, timezone, proxy, headers } = options;
  return {
    ...(device && (await deviceNamed(device))),
    ...(viewport && { viewport }),
    locale,
    timezoneId: timezone,
    proxy,
    // A service worker's requests would go without the headers.
    serviceWorkers: headers && 'block',
  };
}

export async function deviceNamed(name: string): Promise<BrowserContextOptions> {
  const { devices } = playwright();
  const { default: leven } = await import('leven');
  const distance = (other: string) => leven(other.toLowerCase(), name.toLowerCase());
  const [nearest = ''] = Object.keys(devices).sort((a, b) => distance(a) - distance(b));
  const device = devices[nearest];
  if (device && distance(nearest) === 0) return device;
  throw new UsageError(`Playwright knows no device called "${name}". Did you mean "${nearest}"?`);
}
