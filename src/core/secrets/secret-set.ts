import { hasMoreGaps, standsAlone, withSigns } from './fit.js';
import { KeyIndex, type Reach, SHORTEST_KEY } from './key-index.js';
import { folded, formsOf, keyOf, type Reading } from './readings.js';
import type { Span } from './rewritten.js';

export interface Find {
  span: Span;
  /** It may well be there by chance. */
  isEveryday: boolean;
}

/** How many characters tell a secret from chance: beside a cut, inside a longer word, and spread over several. */
const TELLING = { fragment: 4, inWord: 5, spreadDigits: 8, spread: 12 };
const SHORTEST_IN_BASE64 = 6;
/** The mark of a cut, after whatever is left of an escape. */
const CUT_AHEAD = /(?:(?:%[\da-f]{0,2}){1,4}|&#?[a-z\d]{0,7}|u[\da-f]{1,3})?(?:…|\.\.\.)/y;
const CUTS = /…|\.{3,}/g;
/** A key's value is its kind, and then the form that it was made from. */
const [EVERYDAY, DISTINCTIVE, BASE64] = ['e', 'd', 'b'];

/** A secret such as `admin` or `1234` also turns up by chance, in text that has nothing to do with it. */
export function isEverydayWord(secret: string): boolean {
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
  private readonly heads = new KeyIndex();
  /** The keys of distinctive secrets, one on a line, for what does not begin where they do. */
  private lines = '';
  /** Those with too little in them for a key. */
  private readonly tiny = new Set<string>();

  get size(): number {
    return this.secrets.size;
  }

  has(secret: string): boolean {
    return this.secrets.has(secret);
  }

  add(secret: string): void {
    if (secret.trim() === '' || this.has(secret)) return;
    this.secrets.add(secret);
    const kind = isEverydayWord(secret) ? EVERYDAY : DISTINCTIVE;
    for (const form of formsOf(secret.trim())) {
      const key = keyOf(form);
      if (key.length >= SHORTEST_KEY) this.heads.add(key, kind + form);
      else if (form.trim() !== '') this.tiny.add(kind + form);
      if (key.length >= SHORTEST_KEY && kind === DISTINCTIVE) this.lines += `${key}\n`;
    }
    for (const key of inBase64(secret).map((text) => keyOf(folded(text))))
      if (key.length >= SHORTEST_IN_BASE64) this.heads.add(key, BASE64);
  }

  find(reading: Reading): Find[] {
    const finds = [...this.fromStarts(reading), ...this.afterCuts(reading), ...this.tinyIn(reading.text)];
    return finds.map(({ span, isEveryday }) => ({ span: reading.origin(span), isEveryday }));
  }

  /** The more secrets there are, the more it takes for a likeness to one of them to mean anything. */
  private isTelling(key: string, length: number): boolean {
    return key.length >= length + Math.floor(Math.log10(this.size) / (isNumber(key) ? 1 : 2));
  }

  private isTooSpread(found: string, key: string, form: string): boolean {
    return (
      hasMoreGaps(found, form) && !this.isTelling(key, isNumber(key) ? TELLING.spreadDigits : TELLING.spread)
    );
  }

  /** Whole secrets, and the beginnings that a cut has left. */
  private fromStarts({ text, bare }: Reading): Find[] {
    const finds: Find[] = [];
    const onReach = ({ length, whole, sample }: Reach, start: number) => {
      const end = start + length;
      const isCut = !sample.startsWith(EVERYDAY) && isCutAt(bare.text, end);
      if (whole.length === 0 && !isCut) return;
      const [key, span] = [bare.text.slice(start, end), bare.origin([start, end])];
      for (const value of whole) finds.push(...this.whole(text, span, key, value));
      if (isCut && this.isFragment(text.slice(...bare.origin([start, end + 1])), key, sample))
        finds.push({ span, isEveryday: false });
    };
    for (let start = 0; start + SHORTEST_KEY <= bare.text.length; start++)
      this.heads.follow(bare.text, start, onReach);
    return finds;
  }

  private whole(text: string, found: Span, key: string, value: string): Find[] {
    if (value === BASE64) {
      const isOneRun = !/\s/.test(text.slice(...found)) || this.isTelling(key, TELLING.spread);
      return isOneRun && this.isTelling(key, SHORTEST_IN_BASE64) ? [{ span: found, isEveryday: false }] : [];
    }
    // Of ten thousand PINs, any four digits are one. The task that a PIN belongs to still masks it.
    if (isNumber(key) && this.size > Math.max(100, 10 ** (key.length - 2))) return [];
    const [form, isEveryday] = [value.slice(1), value.startsWith(EVERYDAY)];
    const span = withSigns(text, found, form);
    if (!span || this.isTooSpread(text.slice(...span), key, form)) return [];
    if (isEveryday) return standsAlone(text, span, /[a-z\d]/) ? [{ span, isEveryday }] : [];
    const isClear =
      this.isTelling(form, TELLING.inWord) || standsAlone(text, span, isNumber(key) ? /\d/ : /[a-z\d]/);
    return isClear ? [{ span, isEveryday }] : [];
  }

  /** `found` takes in the mark of the cut. */
  private isFragment(found: string, key: string, value: string): boolean {
    const length = value === BASE64 ? SHORTEST_IN_BASE64 : TELLING.fragment;
    return this.isTelling(key, length) && !this.isTooSpread(found, key, value.slice(1));
  }

  /** The ends that a cut has left, and the middles that two have. */
  private afterCuts({ text, bare }: Reading): Find[] {
    return [...bare.text.matchAll(CUTS)].flatMap(({ 0: mark, index }) => {
      const start = index + mark.length;
      const rest = this.longestRest(bare.text, start);
      if (!rest) return [];
      const end = start + rest.part.length;
      const isFound = this.isFragment(text.slice(...bare.origin([start - 1, end])), rest.part, rest.value);
      return isFound ? { span: bare.origin([start, end]), isEveryday: false } : [];
    });
  }

  /** The most from `start` on that is in a key, and runs to that key's end or to another cut. */
  private longestRest(text: string, start: number): { part: string; value: string } | undefined {
    const { lines } = this;
    const parts: [part: string, at: number][] = [];
    for (let [end, at] = [start + TELLING.fragment, 0]; end <= text.length; end++) {
      const part = text.slice(start, end);
      if (!this.isTelling(part, TELLING.fragment)) continue;
      at = lines.indexOf(part, at);
      if (at < 0) break;
      parts.push([part, at]);
    }
    for (const [part, first] of parts.reverse()) {
      const at = isCutAt(text, start + part.length) ? first : lines.indexOf(`${part}\n`, first);
      if (at < 0) continue;
      const key = lines.slice(lines.lastIndexOf('\n', at) + 1, lines.indexOf('\n', at));
      return { part, value: this.heads.get(key) };
    }
    return undefined;
  }

  private tinyIn(text: string): Find[] {
    return [...this.tiny].flatMap((value) => {
      const [form, isEveryday] = [value.slice(1), value.startsWith(EVERYDAY)];
      const spans: Span[] = [];
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1))
        spans.push([at, at + form.length]);
      const clear = spans.filter((span) => !isEveryday || standsAlone(text, span, /[a-z\d]/));
      return clear.map((span) => ({ span, isEveryday }));
    });
  }
}
