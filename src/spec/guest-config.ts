import type { Config } from './config.js';
import { scalarsIn } from './nodes.js';
import type { Profile } from './schema/config-shape.js';

/** The config as it applies to what a caller of the service wrote: with nothing that may be a credential. */
export function guestConfig(config: Config): Config {
  return { ...config, base: withoutCredentials(config.base), profile: withoutCredentials(config.profile) };
}

function withoutCredentials({
  vars,
  secrets,
  session,
  sessions,
  browser,
  baseUrl,
  ...rest
}: Profile): Profile {
  const { headers, proxy, ...looks } = browser ?? {};
  const isPlain = proxy && !scalarsIn(proxy).some(({ text }) => text.includes('${'));
  const site = baseUrl?.replace(/^(\w+:\/\/)[^/]*@/, '$1');
  return { ...rest, baseUrl: site, browser: { ...looks, ...(isPlain && { proxy }) } };
}
