import { createRequire } from 'node:module';

export const withoutWww = (host: string) => host.replace(/^www\./, '');

/** A host as people write it: bare, with `*.` before it, or as a whole address. */
export function readHost(written: string): URL | undefined {
  const address = `http://${written.replace(/^https?:\/\//i, '').replace(/^\*?\./, '')}`;
  return URL.canParse(address) && !address.includes('*') ? new URL(address) : undefined;
}

/** Whether an address is on one of a spec's own `hosts`, with or without `www.`. */
export function isOwnHost(url: string, hosts: readonly string[]): boolean {
  const host = hostOf(url);
  return host !== '' && hosts.some((own) => withoutWww(own) === withoutWww(host));
}

/** An `allow` entry includes its subdomains, and every port unless it names one. */
export function isAllowedHost(url: string, allow: readonly string[]): boolean {
  if (!/^https?:/.test(url) || !URL.canParse(url)) return false;
  const { hostname, port } = new URL(url);
  return allow.some((entry) => {
    const allowed = readHost(entry);
    if (!allowed) return entry === '*';
    return (
      `.${hostname}`.endsWith(`.${withoutWww(allowed.hostname)}`) && (!allowed.port || allowed.port === port)
    );
  });
}

/** With its port. Empty if the text is not a URL. */
export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : '';
}

/** Whether two addresses share a registrable domain, as a site does with its API and its CDN. */
export function isSameSite(one: string, other: string): boolean {
  const [a, b] = [one, other].map((url) => (URL.canParse(url) ? new URL(url).hostname : ''));
  if (!a || !b) return false;
  if (a === b) return true;
  // The public suffix list is large, and most addresses differ in their last two labels.
  const [endOfA, endOfB] = [a, b].map((name) => name.split('.').slice(-2).join('.'));
  if (endOfA !== endOfB) return false;
  const { getDomain }: typeof import('tldts') = createRequire(import.meta.url)('tldts');
  const [siteOfA, siteOfB] = [a, b].map((name) => getDomain(name, { allowPrivateDomains: true }) ?? name);
  return siteOfA === siteOfB;
}
