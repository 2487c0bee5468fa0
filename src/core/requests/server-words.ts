import { createRequire } from 'node:module';
import { isRecord, type Json, parseJson } from '../json.js';

/** Where APIs put their words, the most telling first. */
const WORD_KEYS = ['message', 'error_description', 'detail', 'msg', 'error', 'errors', 'reason', 'title'];

export const isMarkup = (body: string) => /^\s*</.test(body);

/** What the server said, without the JSON or the markup round it. */
export function wordsOf(body: string): string {
  const answer = parseJson(body);
  if (answer !== undefined) return wordsIn(answer) ?? body;
  return isMarkup(body) ? textOf(body) : body;
}

function wordsIn(value: Json | undefined): string | undefined {
  if (typeof value === 'string') return value || undefined;
  if (Array.isArray(value)) return value.flatMap((each) => wordsIn(each) ?? []).join('; ') || undefined;
  return isRecord(value) ? WORD_KEYS.map((key) => wordsIn(value[key])).find(Boolean) : undefined;
}

function textOf(html: string): string {
  // Loaded when first needed, since few runs meet a refusal.
  const { convert }: typeof import('html-to-text') = createRequire(import.meta.url)('html-to-text');
  return convert(html, {
    wordwrap: false,
    selectors: [
      ...['nav', 'img', 'textarea', 'select'].map((selector) => ({ selector, format: 'skip' })),
      // Left to itself it writes headings in capitals and adds links' addresses, which would unmask a secret.
      ...['a', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'td', 'th'].map((selector) => ({
        selector,
        format: selector === 'a' ? 'inline' : 'block',
      })),
    ],
  });
}
