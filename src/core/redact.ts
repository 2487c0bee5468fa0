import { escapeRegex } from './text.js';

export const MASK = '[secret]';

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const CONTROL_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };
const SHORTEST_FRAGMENT = 4;
const LONGEST_FRAGMENT = 200;
/** A secret too long for one pattern is looked for piece by piece, none of them short. */
const PIECES = /.{1,8000}$|.{4000}/gsu;

/** One character as addresses, JSON, HTML, Markdown and selectors may write it. */
function spellings(char: string): string {
  if (/[a-z\d]/i.test(char)) return char;
  const code = char.codePointAt(0) ?? 0;
  const bytes = [...new TextEncoder().encode(char)].map((byte) => byte.toString(16).padStart(2, '0'));
  const units = char.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const forms = [
    bytes.map((byte) => `%(?:25)*${byte}`).join(''),
    units.map((unit) => String.raw`\\{1,4}u${unit}`).join(''),
    String.raw`\\x?${code.toString(16)} ?`,
    `&(?:amp;)?(?:#0*${code}|#x0*${code.toString(16)}|${ENTITIES[char] ?? '#'});`,
    ...(/\s/.test(char) ? [String.raw`\s|\+|%2b|\\{1,4}${CONTROL_ESCAPES[char] ?? ' '}`] : []),
    String.raw`\\{0,7}${escapeRegex(char)}`,
  ];
  return `(?:${forms.join('|')})`;
}

/** A secret such as `admin` or `1234` also turns up by chance, in text that has nothing to do with it. */
function isEverydayWord(secret: string): boolean {
  return /^(?:[A-Za-z][a-z]{0,7}|.{1,4})$/su.test(secret);
}

/** From the index of a secret's first character to that after its last. */
export type Span = [start: number, end: number];

function patternFor(secret: string, allowsCuts: boolean): string {
  // Pages collapse and wrap white space, so one space stands for any run.
  const chars = (secret.trim().match(/\s+|./gsu) ?? []).map((run) =>
    /\s/.test(run)
      ? String.raw`(?:\s{1,200}|(?:${[...new Set(run)].map(spellings).join('|')}){1,${run.length}})`
      : spellings(run),
  );
  // Fields set long numbers in groups.
  const whole = chars.join(/^\d{8,}$/.test(secret) ? '[ -]?' : '');
  if (isEverydayWord(secret)) return String.raw`(?<=^|[^a-z\d]|%[\da-f]{2})${whole}(?![a-z\d])`;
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

/** Finds one secret. Its patterns are costly to build, so that waits until a text may hold it. */
class Finder {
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
    return [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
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
    const pieces = [secret, ...base64].flatMap((form) => form.match(PIECES) ?? []);
    this.finders.push(...pieces.map((piece) => new Finder(piece)));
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
