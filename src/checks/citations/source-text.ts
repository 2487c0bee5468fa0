import iconv from 'iconv-lite';
import { pdfText } from '../../core/files/pdf.js';
import type { Loaded } from './load.js';

const SKIPPED = ['img', 'nav', 'svg', 'noscript', 'template', 'select', '[hidden]'];

/** Undefined when the source is not text, a web page or a PDF. */
export async function textOf({ type, body }: Loaded): Promise<string | undefined> {
  if (!body) return undefined;
  const start = body.toString('latin1', 0, 2000);
  if (start.startsWith('%PDF')) {
    return pdfText(body).catch(() => undefined);
  }
  if (!/^$|^text\/|xml|json/i.test(type)) return undefined;
  const charset = /charset=["']?([\w-]+)/i.exec(`${type} ${start}`)?.[1] ?? '';
  const text = iconv.decode(body, iconv.encodingExists(charset) ? charset : 'utf8');
  if (type && !/html/i.test(type)) return text;
  const { convert } = await import('html-to-text');
  return convert(text, {
    wordwrap: false,
    limits: { maxDepth: 300 },
    selectors: [
      ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'tr'].map((selector) => ({ selector, format: 'block' })),
      ...['td', 'th'].map((selector) => ({
        selector,
        format: 'inlineSurround',
        options: { prefix: '', suffix: ' ' },
      })),
      { selector: 'a', format: 'inline' },
    ],
  });
}
