import { escapeRegex } from './text.js';

export const MASK = '[secret]';

/** Escapes may themselves be in an address. */
const BACKSLASH = String.raw`(?:\\|%5c)`;
/** The characters that HTML commonly writes by name. */
const HAS_ENTITY = /[\0-\xff€]/;
const CONTROL_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };
const SHORTEST_FRAGMENT = 4;
const LONGEST_FRAGMENT = 200;
const SHORTEST_IN_BASE64 = 6;
const PIECE = { length: 1000, overlap: 100 };

/** One character as addresses, JSON, HTML, Markdown and selectors may write it. */
function spellings(char: string): string {
  if (/[a-z\d]/i.test(char)) return char;
  const code = char.codePointAt(0) ?? 0;
  const bytes = [...new TextEncoder().encode(char)].map((byte) => byte.toString(16).padStart(2, '0'));
  const units = char.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const entity = `#0*${code}|#x0*${code.toString(16)}${HAS_ENTITY.test(char) ? '|[a-z]{2,16}' : ''}`;
  const inAddress = bytes.map((byte) => `%(?:25)*${byte}`).join('');
  const inJson = units.map((unit) => `u${unit}`).join(`${BACKSLASH}{1,4}`);
  const forms = [
    String.raw`\\x?${code.toString(16)} ?`,
    ...(/\s/.test(char) ? [String.raw`\s|\+|%2b|${BACKSLASH}{1,4}${CONTROL_ESCAPES[char] ?? ' '}`] : []),
    `${BACKSLASH}{0,7}(?:${inAddress}|${inJson}|&(?:amp;)?(?:${entity});|${escapeRegex(char)})`,
  ];
  return `(?:${forms.join('|')})`;
}

/** Base64 spells text in three ways, by how many bytes come before it, as in a header for Basic auth. */
function partsOfBase64(secret: string): string[] {
  const { length } = Buffer.from(secret);
  if (length < SHORTEST_IN_BASE64) return [];
  return [0, 1, 2].flatMap((before) => {
    const bytes = Buffer.from(' '.repeat(before) + secret);
    // The characters at the edges depend on the neighbours too.
    const [start, end] = [Math.ceil((before * 4) / 3), Math.floor(((before + length) * 4) / 3)];
    return (['base64', 'base64url'] as const).map((form) => bytes.toString(form).slice(start, end));
  });
}

/** A secret such as `admin` or `1234` also turns up by chance, in text that has nothing to do with it. */
function isEverydayWord(secret: string): boolean {
  return /^(?:[A-Za-z][a-z]{0,7}|.{1,4})$/su.test(secret);
}

/** From the index of a secret's first character to that after its last. */
export type Span = [start: number, end: number];

function patternForRun(run: string): string {
  // Backslashes that each took their own escapes could share out a run of them in too many ways to try.
  if (run.startsWith('\\'))
    return String.raw`(?:\\(?:u005c|x?5c ?)?|%(?:25)*5c|&(?:amp;)?(?:#0*92|#x0*5c|bsol);){1,${run.length * 8}}`;
  if (!/\s/.test(run)) return spellings(run);
  // Pages collapse and wrap white space, so one space stands for any run.
  return String.raw`(?:\s{1,200}|(?:${[...new Set(run)].map(spellings).join('|')}){1,${run.length}})`;
}

function patternFor(secret: string, allowsCuts: boolean): string {
  const chars = (secret.trim().match(/\s+|\\+|./gsu) ?? []).map(patternForRun);
  // Fields set long numbers in groups.
  const whole = chars.join(/^\d{8,}$/.test(secret) ? '[ -]?' : '');
  if (isEverydayWord(secret))
    return String.raw`(?<=^|[^a-z\d]|%[\da-f]{2}|\\[nrt]|\\u[\da-f]{4})${whole}(?![a-z\d])`;
  if (!allowsCuts) return whole;

  // Text that was shortened may hold only one end of the secret, beside the mark of the cut.
  const [head, tail] = [chars.slice(0, SHORTEST_FRAGMENT), chars.slice(-SHORTEST_FRAGMENT)];
  const afterHead = chars
    .slice(SHORTEST_FRAGMENT, LONGEST_FRAGMENT)
    .reduceRight((rest, char) => `(?:${char}${rest})?`, '');
  const beforeTail = chars
    .slice(-LONGEST_FRAGMENT, -SHORTEST_FRAGMENT)
    .reduce((rest, char) => `(?:${rest}${char})?`, '');
  const longHead =
    chars.length > LONGEST_FRAGMENT
      ? [`${chars.slice(0, LONGEST_FRAGMENT).join('')}[^…]{0,${secret.length}}(?=…)`]
      : [];
  return [
    whole,
    ...longHead,
    `${head.join('')}${afterHead}(?=…)`,
    `(?<=…)${beforeTail}${tail.join('')}`,
  ].join('|');
}

/** A long secret would overflow the pattern compiler. Its pieces overlap, so their masks join into one. */
function piecesOf(secret: string): string[] {
  const chars = [...secret];
  const pieces: string[] = [];
  for (let from = 0; from + PIECE.length < chars.length; from += PIECE.length - PIECE.overlap)
    pieces.push(chars.slice(from, from + PIECE.length).join(''));
  return [...pieces, chars.slice(-PIECE.length).join('')].filter((piece) => piece.trim() !== '');
}

interface Finder {
  readonly isDistinctive: boolean;
  spans(text: string, lowered: string): Span[];
}

/** Finds one text exactly as it is. */
function exactFinder(wanted: string): Finder {
  return {
    isDistinctive: true,
    spans(text) {
      const spans: Span[] = [];
      for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1))
        spans.push([at, at + wanted.length]);
      return spans;
    },
  };
}

/** Finds one secret in any spelling. Its patterns are costly to build, so that waits until a text may hold it. */
class SpellingFinder implements Finder {
  readonly isDistinctive: boolean;
  /** Letters and digits at its two ends, which every spelling leaves as they are. */
  private readonly hints: string[];
  private readonly patterns = new Map<boolean, RegExp>();

  constructor(private readonly secret: string) {
    this.isDistinctive = !isEverydayWord(secret);
    const core = secret.trim().toLowerCase();
    const ends = [core.slice(0, SHORTEST_FRAGMENT), core.slice(-SHORTEST_FRAGMENT)];
    const longestRun = (end: string) => end.split(/[^a-z\d]/).reduce((a, b) => (b.length > a.length ? b : a));
    this.hints = /^\d+$/.test(core) ? [''] : ends.map(longestRun);
  }

  spans(text: string, lowered: string): Span[] {
    if (!this.hints.some((hint) => lowered.includes(hint))) return [];
    const isCut = text.includes('…');
    const pattern = this.patterns.get(isCut) ?? new RegExp(patternFor(this.secret, isCut), 'gi');
    this.patterns.set(isCut, pattern);
    const spans: Span[] = [];
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      spans.push([match.index, pattern.lastIndex]);
      // A secret that ends as it begins may overlap itself.
      pattern.lastIndex = match.index + 1;
    }
    return spans;
  }
}

function spansOf(text: string, finders: Finder[]): Span[] {
  const lowered = text.toLowerCase();
  // Masking twice changes nothing.
  const isInMask = ([start, end]: Span) =>
    text.slice(Math.max(0, end - MASK.length), start + MASK.length).includes(MASK) &&
    end - start <= MASK.length;
  const found = finders.flatMap((finder) => finder.spans(text, lowered)).filter((span) => !isInMask(span));
  const merged: Span[] = [];
  for (const span of found.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else merged.push(span);
  }
  return merged;
}

function masked(text: string, finders: Finder[]): string {
  if (finders.length === 0) return text;
  const spans = spansOf(text, finders);
  const kept = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.[1] ?? 0)].join(MASK);
}

/** Masks secrets, however they are spelt, in text that is about to be written or sent. */
export class Redactor {
  private readonly secrets = new Set<string>();
  private readonly finders: Finder[] = [];

  get isEmpty(): boolean {
    return this.secrets.size === 0;
  }

  add(secret: string): void {
    if (secret.trim() === '' || this.secrets.has(secret)) return;
    this.secrets.add(secret);
    const base64 = isEverydayWord(secret) ? [] : [Buffer.from(secret).toString('base64').replace(/=+$/, '')];
    const pieces = [secret, ...base64].flatMap(piecesOf);
    this.finders.push(...pieces.map((piece) => new SpellingFinder(piece)));
    this.finders.push(...[...new Set(partsOfBase64(secret))].map(exactFinder));
  }

  /** Where the text holds secrets, in order. */
  spans(text: string): Span[] {
    return spansOf(text, this.finders);
  }

  text(text: string): string {
    return masked(text, this.finders);
  }

  /** For extracted data, where masking an everyday word would garble what the user came for. */
  data(text: string): string {
    return masked(
      text,
      this.finders.filter((finder) => finder.isDistinctive),
    );
  }
}
