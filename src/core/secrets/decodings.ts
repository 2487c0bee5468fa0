// Decodes a text in each way that could reveal a secret that was escaped, or split by markup.
import { decodeHTMLStrict } from 'entities/decode';
import { MappedText, type Span } from './mapped-text.js';

/** Characters that escaping and Markdown put inside a word, and invisible ones. */
const MARKS = String.raw`\\*_~\x60[\]\0-\x08\x0e-\x1f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff`;
/** Separators of words, digit groups, lines and cells. Base64's two alphabets differ only in these. */
const GAPS = String.raw`\s+/|\-`;
export const FILLER = new RegExp(`[${MARKS}${GAPS}]`);
export const GAP_RUNS = new RegExp(`[${GAPS}]${FILLER.source}*`, 'g');
const FILLER_RUNS = new RegExp(`${FILLER.source}+`, 'g');

const NEXT_BYTE = '%[89ab][0-9a-f]';
const IN_ADDRESS = `%(?:[0-7][0-9a-f]|[cd][0-9a-f]${NEXT_BYTE}|e[0-9a-f](?:${NEXT_BYTE}){2}|f[0-4](?:${NEXT_BYTE}){3})`;
const IN_CODE = String.raw`\\(?:u[0-9a-f]{4}|x[0-9a-f]{2}|[0-9a-f]{1,5} |[nrt])`;
/** An `ignoreRequests` line cuts the ids out of a path, and one may be a part of a secret. */
const WILDCARD = String.raw`(?<=/)\*`;
const ESCAPE = new RegExp(`${WILDCARD}|${IN_ADDRESS}|${IN_CODE}|&#?[a-z0-9]{1,31};`, 'gi');
const MARKUP = /<(?:\\?\/)?[a-z][^<>]{0,2000}>|<!--[^<>]{0,200}-->|\]\([^()]{0,2000}\)/gi;
/** As in JSON that is sent in an address that is written in HTML. */
const DEEPEST_ESCAPE = 4;

function unescaped(written: string): string {
  if (written === '*') return '…';
  if (written.startsWith('&')) return decodeHTMLStrict(written);
  if (written.startsWith('%')) return Buffer.from(written.replaceAll('%', ''), 'hex').toString();
  const code = /[0-9a-f]+/i.exec(written);
  return code ? String.fromCodePoint(Number.parseInt(code[0], 16)) : ' ';
}

/** Lower case, with every character at the same index. */
export function lowerCased(text: string): string {
  return /[İΣς]/.test(text)
    ? text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ')
    : text.toLowerCase();
}

/** Lower-case text without separators and markup. Secrets are looked up by this key. */
export function keyOf(text: string): string {
  return text.replace(FILLER_RUNS, '');
}

export class DecodedText {
  /** In lower case. */
  readonly text: string;
  /** The text's key. */
  readonly bare: MappedText;

  constructor(
    private readonly written: string,
    /** Maps a span back to the original text. */
    readonly origin: (span: Span) => Span = (span) => span,
  ) {
    this.text = lowerCased(written);
    this.bare = new MappedText(this.text, FILLER_RUNS);
  }

  /** One for each layer of escapes that can be undone. A secret may itself look like an escape. */
  unescaped(depth = DEEPEST_ESCAPE): DecodedText[] {
    const next = depth > 0 ? this.rewritten(ESCAPE, unescaped) : [];
    return next.flatMap((decoded) => [decoded, ...decoded.unescaped(depth - 1)]);
  }

  withoutMarkup(): DecodedText[] {
    return this.rewritten(MARKUP);
  }

  private rewritten(pattern: RegExp, replacement?: typeof unescaped): DecodedText[] {
    const next = new MappedText(this.written, pattern, replacement);
    return next.text === this.written
      ? []
      : [new DecodedText(next.text, (span) => this.origin(next.origin(span)))];
  }
}

export function decodingsOf(text: string): DecodedText[] {
  const plain = new DecodedText(text);
  if (!/[%&\\*<\]]/.test(text)) return [plain];
  const [unmarked, decoded] = [plain.withoutMarkup(), plain.unescaped()];
  return [
    plain,
    ...decoded,
    ...unmarked.flatMap((each) => [each, ...each.unescaped()]),
    // The markup may have been escaped too.
    ...(decoded.at(-1)?.withoutMarkup() ?? []),
  ];
}

/** The secret as it is, and as it looks after the text around it is decoded. All in lower case. */
export function formsOf(secret: string): string[] {
  const decoded = /[%&\\*]/.test(secret) ? new DecodedText(secret).unescaped() : [];
  return [lowerCased(secret), ...decoded.map(({ text }) => text)];
}
