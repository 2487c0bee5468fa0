// Reads one sitemap: XML or plain text, packed with gzip or not.
import { gunzipSync } from 'node:zlib';
import { Parser } from 'htmlparser2';
import { TaskError } from '../../core/errors.js';
import { decodeUnicode } from '../../core/files/encoding.js';
import { formatCount, quoted } from '../../core/text.js';

/** The limits of the sitemap protocol. */
const MAX_MB = 50;
const MAX_ENTRIES = 50_000;

export interface Sitemap {
  isIndex: boolean;
  entries: string[];
}

/** `name` is its address, for messages. */
export function readSitemap(bytes: Buffer, name: string): Sitemap {
  const refuse = (why: string) => new TaskError('BAD_VALUE', `The sitemap ${name} ${why}.`);
  const plain = unpacked(bytes, refuse);
  const text = (decodeUnicode(plain) ?? plain.toString('latin1')).trim();
  // A server in trouble, or one that keeps bots out, may send nothing with a good status.
  if (text === '') throw refuse('is empty');
  const isList = /^https?:\/\//i.test(text);
  const sitemap = isList ? { isIndex: false, entries: text.split(/\s*[\r\n]\s*/) } : fromXml(text, refuse);
  const entries = sitemap.entries.filter(Boolean);
  if (entries.length > MAX_ENTRIES)
    throw refuse(`is over the limit of ${formatCount(MAX_ENTRIES)} addresses`);
  return { ...sitemap, entries };
}

function unpacked(bytes: Buffer, refuse: (why: string) => Error): Buffer {
  if (bytes.toString('hex', 0, 2) !== '1f8b') return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_MB * 2 ** 20 });
  } catch (error) {
    throw refuse(
      error instanceof RangeError ? `is over the limit of ${MAX_MB} MB` : 'is a damaged gzip file',
    );
  }
}

function fromXml(text: string, refuse: (why: string) => Error): Sitemap {
  const [open, entries]: [string[], string[]] = [[], []];
  let [root, entry, isWhole] = ['', '', false];
  // An image or a video has a `loc` too, one level deeper.
  const isInEntry = () => open.length === 3 && open[2] === 'loc';
  const parser = new Parser(
    {
      onopentagname(name) {
        open.push(name.replace(/.*:/, ''));
        root ||= open[0] ?? '';
      },
      ontext(part) {
        if (isInEntry()) entry += part;
      },
      onclosetag(_, isImplied) {
        if (isInEntry()) entries.push(entry.trim());
        entry = '';
        open.pop();
        isWhole = open.length === 0 && (!isImplied || (entries.length === 0 && text.endsWith('/>')));
      },
    },
    { xmlMode: true },
  );
  parser.end(text);
  if (root !== 'urlset' && root !== 'sitemapindex')
    throw refuse(`is no sitemap. It starts with ${quoted(text.slice(0, 200), 80)}`);
  if (!isWhole) throw refuse('is cut short');
  return { isIndex: root === 'sitemapindex', entries };
}
