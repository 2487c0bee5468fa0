// Playwright's client asks a proxy for a tunnel even to an http:// address. Many proxies allow those only for HTTPS.
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { buffer } from 'node:stream/consumers';
import type { APIResponse } from 'playwright';
import { contextOptions } from '../../browser/launch/context-options.js';
import type { BrowserOptions } from '../../core/browser-options.js';
import { isAllowedHost } from '../../core/hosts.js';

export type Reply = Pick<APIResponse, 'url' | 'status' | 'headers' | 'body'>;

interface Asking {
  options: BrowserOptions;
  /** The spec's own. */
  hosts: string[];
  headers?: Record<string, string>;
  signal: AbortSignal;
}

const basic = ({ username = '', password = '' }) =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;

/** Whether a browser would hand the request for this address to the proxy, with no tunnel. */
export function goesPlainly({ href, protocol }: URL, { proxy }: BrowserOptions): boolean {
  if (protocol !== 'http:' || !proxy?.server.startsWith('http')) return false;
  return !isAllowedHost(href, proxy.bypass?.split(/\s*,\s*/) ?? []);
}

export async function getPlainly(url: URL, asking: Asking): Promise<Reply> {
  const reply = await send(url, asking);
  if (reply.status() !== 401) return reply;
  const { httpCredentials = [] } = await contextOptions(asking.options, asking.hosts);
  const login = [httpCredentials].flat().find(({ origin }) => origin === url.origin);
  return login
    ? send(url, { ...asking, headers: { ...asking.headers, authorization: basic(login) } })
    : reply;
}

async function send(
  url: URL,
  { options: { proxy, ignoreHTTPSErrors }, headers, signal }: Asking,
): Promise<Reply> {
  const server = proxy?.server ?? '';
  const request = (server.startsWith('https:') ? https : http).get(server, {
    path: url.origin + url.pathname + url.search,
    headers: {
      'user-agent': 'taskrun',
      ...headers,
      host: url.host,
      ...(proxy?.username && { 'proxy-authorization': basic(proxy) }),
    },
    // Node would otherwise check the proxy's certificate against the site's name.
    servername: new URL(server).hostname.replace(/^[\d.]+$|^\[.*/, ''),
    rejectUnauthorized: !ignoreHTTPSErrors,
    agent: false,
    signal,
  });
  // An error that comes later also ends the body.
  const [response] = (await once(
    request.on('error', () => {}),
    'response',
  )) as [http.IncomingMessage];
  const body = await buffer(response);
  return {
    url: () => url.href,
    status: () => response.statusCode ?? 0,
    headers: () => response.headers as Record<string, string>,
    body: async () => body,
  };
}
