// The proxy that the environment names for an address. undici's own reader prints a warning, and sends loopback to it.
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|::1|0\.0\.0\.0)$/;

function exempts(entry: string, host: string, port: string): boolean {
  if (entry === '*' || entry === host) return true;
  if (isIP(host) && ipaddr.isValidCIDR(entry)) {
    const [address, range] = [ipaddr.parse(host), ipaddr.parseCIDR(entry)];
    return address.kind() === range[0].kind() && address.match(range);
  }
  const [, name, onlyPort = port] = /^\*?\.?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  return onlyPort === port && (host === name || host.endsWith(`.${name}`));
}

export function proxyFor(url: URL, env = process.env): string | undefined {
  const variable = (name: string) => (env[name] || env[name.toUpperCase()] || '').trim();
  const isSecure = url.protocol === 'https:';
  const proxy = variable(isSecure ? 'https_proxy' : 'http_proxy');
  const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), url.port || (isSecure ? '443' : '80')];
  const exemptions =
    variable('no_proxy')
      .toLowerCase()
      .match(/[^,\s]+/g) ?? [];
  if (!proxy || LOOPBACK.test(host) || exemptions.some((entry) => exempts(entry, host, port)))
    return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
