import { escapeRegex } from './text.js';

export const MASK = '[secret]';

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const CONTROL_ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };
const SHORTEST_FRAGMENT = 4;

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

function patternFor(secret: string): string {
  // Pages collapse runs of white space, so one space stands for any run.
  const chars = (secret.trim().match(/\s+|./gsu) ?? []).map((run) =>
    /\s/.test(run) ? `(?:${[...new Set(run)].map(spellings).join('|')}){1,${run.length}}` : spellings(run),
  );
  const whole = chars.join('');
  if (isEverydayWord(secret)) return String.raw`(?<=^|[^a-z\d]|%[\da-f]{2})${whole}(?![a-z\d])`;

  const base64 = Buffer.from(secret).toString('base64').replace(/=+$/, '');
  // Text that was shortened may hold only one end of the secret, beside the mark of the cut.
  const [head, tail] = [chars.slice(0, SHORTEST_FRAGMENT), chars.slice(-SHORTEST_FRAGMENT)];
  const afterHead = chars
    .slice(SHORTEST_FRAGMENT, 200)
    .reduceRight((rest, char) => `(?:${char}${rest})?`, '');
  const beforeTail = chars.slice(-200, -SHORTEST_FRAGMENT).reduce((rest, char) => `(?:${rest}${char})?`, '');
  return [
    whole,
    [...base64].map(spellings).join(''),
    `${head.join('')}${afterHead}(?=…)`,
    `(?<=…)${beforeTail}${tail.join('')}`,
  ].join('|');
}

function unionOf(secrets: string[]): RegExp | undefined {
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  // The mask comes first, so that masking twice changes nothing.
  return secrets.length
    ? new RegExp([escapeRegex(MASK), ...longestFirst.map(patternFor)].join('|'), 'gi')
    : undefined;
}

/** Masks secrets, however they are spelt, in text that is about to be written or sent. */
export class Redactor {
  private readonly secrets = new Set<string>();
  private all?: RegExp;
  private distinctive?: RegExp;

  get isEmpty(): boolean {
    return this.secrets.size === 0;
  }

  add(secret: string): void {
    if (secret.trim() === '' || this.secrets.has(secret)) return;
    this.secrets.add(secret);
    this.all = unionOf([...this.secrets]);
    this.distinctive = unionOf([...this.secrets].filter((each) => !isEverydayWord(each)));
  }

  text(text: string): string {
    return this.all ? text.replace(this.all, MASK) : text;
  }

  /** For extracted data, where masking an everyday word would garble what the user came for. */
  data(text: string): string {
    return this.distinctive ? text.replace(this.distinctive, MASK) : text;
  }
}
