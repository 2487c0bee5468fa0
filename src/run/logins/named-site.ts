import type { Spec } from '../../core/spec.js';

/** The spec with a site that the command line names among its own, so that its credentials go there too. */
export function withSite(spec: Spec, url: string): Spec {
  const { host, protocol } = URL.canParse(url) ? new URL(url) : { host: '', protocol: '' };
  if (host === '' || spec.hosts.includes(host)) return spec;
  const httpCredentials = spec.browser.httpCredentials?.map(({ httpsOnly = [], ...rest }) => ({
    ...rest,
    httpsOnly: protocol === 'https:' ? [...httpsOnly, host] : httpsOnly,
  }));
  return { ...spec, hosts: [...spec.hosts, host], browser: { ...spec.browser, httpCredentials } };
}
