import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project, taskrun } from '../support/index.js';

export const READS = 'extract: { title: { css: h1 } }\naccept: { field: title, minLength: 1 }';

export const page = (title: string, ...links: string[]) =>
  `<title>${title}</title><h1>${title}</h1>${links.map((href) => `<a href="${href}">link</a>`).join(' ')}`;

export const redirect = (location: string) => (_request, response) =>
  void response.writeHead(302, { location }).end();

export const answer =
  (status: number, body: string | Buffer = '', type = 'text/plain') =>
  (_request, response) =>
    void response.writeHead(status, { 'content-type': type }).end(body);

export const sitemap = (urls: string[], root = 'urlset', item = 'url') =>
  `<?xml version="1.0"?><${root}>${urls.map((url) => `<${item}><loc>${url}</loc></${item}>`).join('')}</${root}>`;

/** Each task of the newest run, as its path and its status. */
export function outcomes(cwd: string) {
  const lines = readFileSync(join(cwd, 'reports/latest/results.jsonl'), 'utf8').trim().split('\n');
  return lines
    .map((line) => JSON.parse(line))
    .map(({ row, status }) => `${row?.url.replace(/^http:\/\/[^/]+/, '') ?? 'crawl'} ${status}`)
    .sort();
}

export async function crawl(spec: string, args: string[] = [], env = {}) {
  const cwd = project({ 't.yaml': spec });
  const run = await taskrun(['t.yaml', '--workers', '2', '--screenshots', 'off', ...args], { cwd, env });
  return { ...run, cwd, outcomes: outcomes(cwd) };
}
