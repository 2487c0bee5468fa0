import { isRecord, type Json } from '../../core/json.js';
import { clip } from '../../core/text.js';

export type Hit = { title: string; url: string; snippet: string };

const TRACKING = /^(utm_\w+|gclid|fbclid|msclkid|mc_[ce]id)(=|$)/i;
const MARKUP = /<\/?(b|strong|em|i|u|mark|span|a|p|br|div)(\s[^<>]*)?\/?>/gi;

/** Web pages only, each once, in plain text and without tracking parameters. */
export async function cleanHits(results: Json[], snippetKey: string): Promise<Hit[]> {
  const { decodeHTML } = await import('entities');
  const plain = (value: Json | undefined, length: number) =>
    typeof value === 'string' ? clip(decodeHTML(value.replace(MARKUP, '')), length) : '';
  const hits = new Map<string, Hit>();
  for (const result of results.filter(isRecord)) {
    const url = URL.canParse(String(result.url)) ? new URL(String(result.url)) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) continue;
    url.search = url.search
      .slice(1)
      .split('&')
      .filter((pair) => !TRACKING.test(pair))
      .join('&');
    // Only an app's route makes another page of one address.
    if (!/^#[/!]/.test(url.hash)) url.hash = '';
    const page = url.host.replace(/^www\./, '') + url.pathname.replace(/\/$/, '') + url.search + url.hash;
    const hit = {
      title: plain(result.title, 200) || url.host,
      url: url.href,
      snippet: plain(result[snippetKey], 500),
    };
    if (!hits.has(page)) hits.set(page, hit);
  }
  return [...hits.values()];
}
