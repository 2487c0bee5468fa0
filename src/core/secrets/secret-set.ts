import { hasMoreGaps, standsAlone, withPunctuation } from './confirm-match.js';
import { type DecodedText, formsOf, keyOf, lowerCased } from './decodings.js';
import { KeyIndex, type PrefixMatch, SHORTEST_KEY } from './key-index.js';
import type { Span } from './mapped-text.js';

export interface Match {
  span: Span;
  /** It is a common word, so it may be there by chance. */
  isCommon: boolean;
}

/** How long a match must be to count: next to a "…", inside a longer word, and spread over several words. */
const MIN_LENGTH = { fragment: 4, inWord: 5, spreadDigits: 8, spread: 12 };
const SHORTEST_IN_BASE64 = 6;
/** An ellipsis, after what may be left of a truncated escape. */
const CUT_AHEAD = /(?:(?:%[\da-f]{0,2}){1,4}|&#?[a-z\d]{0,7}|u[\da-f]{1,3})?(?:…|\.\.\.)/y;
const CUTS = /…|\.{3,}/g;
/** In the index, a key's value is one of these letters, followed by the secret's form. */
const [COMMON, DISTINCTIVE, BASE64] = ['e', 'd', 'b'];

/** A secret such as `admin` or `1234` also turns up by chance, in text that has nothing to do with it. */
export function isCommonWord(secret: string): boolean {
  return /^(?:[A-Za-z][a-z]{0,7}|.{1,4})$/su.test(secret);
}

/** Base64 spells text in three ways, by how many bytes come before it, as in a header for Basic auth. */
function inBase64(secret: string): string[] {
  const bytes = Buffer.from(`  ${secret}`);
  if (bytes.length - 2 < SHORTEST_IN_BASE64) return [];
  return [0, 1, 2].flatMap((before) => {
    const text = bytes.toString('base64url', 2 - before);
    // The characters at the edges depend on the neighbours too.
    const inner = text.slice(Math.ceil((before * 4) / 3), Math.floor(((bytes.length - 2 + before) * 4) / 3));
    return before === 0 && inner !== text ? [inner, text] : [inner];
  });
}

const isNumber = (key: string) => /^\d+$/.test(key);

function isCutAt(text: string, at: number): boolean {
  CUT_AHEAD.lastIndex = at;
  return CUT_AHEAD.test(text);
}

/** Any number of secrets, and where a text holds them. */
export class SecretSet {
  private readonly secrets = new Set<string>();
  private readonly index = new KeyIndex();
  /** The keys of distinctive secrets, one per line, to find the middle or end of one. */
  private lines = '';
  /** Secrets that are too short for a key. */
  private readonly short = new Set<string>();

  get size(): number {
    return this.secrets.size;
  }

  has(secret: string): boolean {
    return this.secrets.has(secret);
  }

  add(secret: string): void {
    if (secret.trim() === '' || this.has(secret)) return;
    this.secrets.add(secret);
    const kind = isCommonWord(secret) ? COMMON : DISTINCTIVE;
    for (const form of formsOf(secret.trim())) {
      const key = keyOf(form);
      if (key.length >= SHORTEST_KEY) this.index.add(key, kind + form);
      else if (form.trim() !== '') this.short.add(kind + form);
      if (key.length >= SHORTEST_KEY && kind === DISTINCTIVE) this.lines += `${key}\n`;
    }
    for (const key of inBase64(secret).map((text) => keyOf(lowerCased(text))))
      if (key.length >= SHORTEST_IN_BASE64) this.index.add(key, BASE64);
  }

  find(decoded: DecodedText): Match[] {
    const matches = [
      ...this.fromStarts(decoded),
      ...this.afterCuts(decoded),
      ...this.findShort(decoded.text),
    ];
    return matches.map(({ span, isCommon }) => ({ span: decoded.origin(span), isCommon }));
  }

  /** With more secrets, chance matches are more likely, so a match must be longer. */
  private isLongEnough(key: string, length: number): boolean {
    return key.length >= length + Math.floor(Math.log10(this.size) / (isNumber(key) ? 1 : 2));
  }

  private isTooSpread(found: string, key: string, form: string): boolean {
    return (
      hasMoreGaps(found, form) &&
      !this.isLongEnough(key, isNumber(key) ? MIN_LENGTH.spreadDigits : MIN_LENGTH.spread)
    );
  }

  /** Whole secrets, and their beginnings before an ellipsis. */
  private fromStarts({ text, bare }: DecodedText): Match[] {
    const matches: Match[] = [];
    const onPrefix = ({ length, whole, sample }: PrefixMatch, start: number) => {
      const end = start + length;
      const isCut = !sample.startsWith(COMMON) && isCutAt(bare.text, end);
      if (whole.length === 0 && !isCut) return;
      const [key, span] = [bare.text.slice(start, end), bare.origin([start, end])];
      for (const value of whole) matches.push(...this.whole(text, span, key, value));
      if (isCut && this.isFragment(text.slice(...bare.origin([start, end + 1])), key, sample))
        matches.push({ span, isCommon: false });
    };
    for (let start = 0; start + SHORTEST_KEY <= bare.text.length; start++)
      this.index.follow(bare.text, start, onPrefix);
    return matches;
  }

  private whole(text: string, found: Span, key: string, value: string): Match[] {
    if (value === BASE64) {
      const isOneRun = !/\s/.test(text.slice(...found)) || this.isLongEnough(key, MIN_LENGTH.spread);
      return isOneRun && this.isLongEnough(key, SHORTEST_IN_BASE64) ? [{ span: found, isCommon: false }] : [];
    }
    // Of ten thousand PINs, any four digits are one. The task that a PIN belongs to still masks it.
    if (isNumber(key) && this.size > Math.max(100, 10 ** (key.length - 2))) return [];
    const [form, isCommon] = [value.slice(1), value.startsWith(COMMON)];
    const span = withPunctuation(text, found, form);
    if (!span || this.isTooSpread(text.slice(...span), key, form)) return [];
    if (isCommon) return standsAlone(text, span, /[a-z\d]/) ? [{ span, isCommon }] : [];
    const isClear =
      this.isLongEnough(form, MIN_LENGTH.inWord) || standsAlone(text, span, isNumber(key) ? /\d/ : /[a-z\d]/);
    return isClear ? [{ span, isCommon }] : [];
  }

  /** `found` includes the ellipsis. */
  private isFragment(found: string, key: string, value: string): boolean {
    const length = value === BASE64 ? SHORTEST_IN_BASE64 : MIN_LENGTH.fragment;
    return this.isLongEnough(key, length) && !this.isTooSpread(found, key, value.slice(1));
  }

  /** The ends of secrets after an ellipsis, and their middles between two. */
  private afterCuts({ text, bare }: DecodedText): Match[] {
    return [...bare.text.matchAll(CUTS)].flatMap(({ 0: mark, index }) => {
      const start = index + mark.length;
      const rest = this.longestRest(bare.text, start);
      if (!rest) return [];
      const end = start + rest.part.length;
      const isFound = this.isFragment(text.slice(...bare.origin([start - 1, end])), rest.part, rest.value);
      return isFound ? { span: bare.origin([start, end]), isCommon: false } : [];
    });
  }

  /** The longest text from `start` that is in a key, and reaches that key's end or another ellipsis. */
  private longestRest(text: string, start: number): { part: string; value: string } | undefined {
    const { lines } = this;
    const parts: [part: string, at: number][] = [];
    for (let [end, at] = [start + MIN_LENGTH.fragment, 0]; end <= text.length; end++) {
      const part = text.slice(start, end);
      if (!this.isLongEnough(part, MIN_LENGTH.fragment)) continue;
      at = lines.indexOf(part, at);
      if (at < 0) break;
      parts.push([part, at]);
    }
    for (const [part, first] of parts.reverse()) {
      const at = isCutAt(text, start + part.length) ? first : lines.indexOf(`${part}\n`, first);
      if (at < 0) continue;
      const key = lines.slice(lines.lastIndexOf('\n', at) + 1, lines.indexOf('\n', at));
      return { part, value: this.index.get(key) };
    }
    return undefined;
  }

  private findShort(text: string): Match[] {
    return [...this.short].flatMap((value) => {
      const [form, isCommon] = [value.slice(1), value.startsWith(COMMON)];
      const spans: Span[] = [];
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1))
        spans.push([at, at + form.length]);
      const clear = spans.filter((span) => !isCommon || standsAlone(text, span, /[a-z\d]/));
      return clear.map((span) => ({ span, isCommon }));
    });
  }
}
