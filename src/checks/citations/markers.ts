// Finds the places where a text cites something.
import { areInProse, LINK, NUMBER } from './prose.js';

export interface Marker {
  written: string;
  number?: number;
  url?: string;
  /** The sentence that it follows, without any markers. */
  sentence: string;
}

const CODE = /^(`{3,}|~{3,})[\s\S]*?^\1|`[^`\n]+`|\$\$[\s\S]*?\$\$|!\[(?!\d+\])[^\]\n]*\]\([^)\n]*\)/gm;
/** `[^1]: …` says what a marker means, and cites nothing. */
const DEFINITION = /^\s*\\?\[\^?\d+\\?\]:.*$/gm;
const NUMBERS = String.raw`\d{1,3}(?:\s*[,，、;–-]\s*(?:citation:\s*)?\d{1,3})*`;
const MARKER = new RegExp(
  [
    String.raw`\[(?<label>(?:\\.|\[[^[\]\n]{0,20}\]|[^[\]\\\n]){0,300})\]\((?<url>https?://(?:\\.|\([^()\s]*\)|[^()\s\\])+|#[^()\s]*|file:[^()\s]*)(?: "[^"\n]*")?\)`,
    String.raw`<a\s[^<>]*?href="(?<href>[^"]+)"[^<>]*>(?<inner>.{0,600}?)</a>`,
    String.raw`\\?[[［【]\s*(?:\^|(?:citation|cite|source|ref|web|doc)[:： ]?\s*)?(?<bracketed>${NUMBERS})\^?(?:†[^】\]\n]{0,80})?\s*\\?[\]］】]`,
    String.raw`<sup(?:\s[^<>]*)?>\s*(?<raised>${NUMBERS})\s*</sup>`,
    '(?<small>[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}(?:[,˒][¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2})*)',
  ].join('|'),
  'giu',
);
/** What a power stands on: a number, a variable or a unit. */
const BASE = /(?:(?<!\d{3})\d|(?<![a-z])(?:[a-z]|[kcmdn]m|ft|in|mi|mc)|[⁻)]\s*⁻|⁻)$/i;
const PLACE = '\uE000';

function numbersIn(list: string): number[] {
  return [...list.normalize('NFKC').matchAll(/(\d+)(?:\s*[–-]\s*(\d+))?/g)].flatMap(([, from, to = from]) =>
    Number(to) < Number(from)
      ? [Number(from), Number(to)]
      : Array.from({ length: Number(to) - Number(from) + 1 }, (_, index) => Number(from) + index),
  );
}

/** The citations in one match, and the words that it leaves in its sentence. */
function read(groups: Record<string, string | undefined>, before: string) {
  const address = groups.url?.replace(/\\(.)/g, '$1') ?? groups.href?.replaceAll('&amp;', '&');
  if (address !== undefined) {
    const words = (groups.label ?? groups.inner ?? '').replace(/<[^<>]*>/g, '');
    const digits = /^[\s\\[【^-]*(\d{1,3})[\s\\\]】]*$/.exec(words.normalize('NFKC'))?.[1];
    const url = /^https?:/i.test(address) ? address : undefined;
    const cited = url || digits ? [{ url, number: digits ? Number(digits) : undefined }] : [];
    return { cited, words: digits ? '' : words };
  }
  const numbers = numbersIn(groups.bracketed ?? groups.raised ?? groups.small ?? '');
  const isPower = groups.bracketed === undefined && BASE.test(before);
  // `items[0]` and the range `[0, 1]` cite nothing.
  const isNotation = numbers[0] === 0 && (numbers.length > 1 || /\w$/.test(before));
  return { cited: isPower || isNotation ? [] : numbers.map((number) => ({ number })), words: '' };
}

/** The markers in the text's prose. Those in a list of sources cite nothing. */
export function markersIn(text: string): Marker[] {
  const prose = text.replaceAll(NUMBER, '').replaceAll(LINK, '').replace(CODE, ' ').replace(DEFINITION, '');
  const found: Omit<Marker, 'sentence'>[][] = [];
  let [marked, outline, from] = ['', '', 0];
  for (const { 0: written, index, groups = {} } of prose.matchAll(MARKER)) {
    const { cited, words } = read(groups, prose.slice(Math.max(0, index - 5), index));
    if (cited.length === 0) continue;
    found.push(cited.map((each) => ({ ...each, written })));
    marked += prose.slice(from, index) + words + PLACE;
    outline += prose.slice(from, index) + (words ? LINK : NUMBER);
    from = index + written.length;
  }
  const isInProse = areInProse(outline + prose.slice(from));
  marked = (marked + prose.slice(from)).replace(/<sup[^<>]*>([\uE000\s,]+)<\/sup>/g, '$1');

  // A marker after a full stop belongs to the sentence before it.
  const tidied = marked.replace(/([.!?。！？]+["”’)）*]*)([ ,\uE000]*\uE000)/g, '$2$1');
  let [next, previous] = [0, ''];
  return tidied.split('\n').flatMap((line) =>
    [...new Intl.Segmenter(undefined, { granularity: 'sentence' }).segment(line)].flatMap(({ segment }) => {
      const words = segment
        .replace(/ ?\uE000(?:[ ,]*\uE000)*/g, '')
        .replace(/\*\*|\\(?=\W)|^[\s>#*-]+/g, '')
        .trim();
      const sentence = /\p{L}/u.test(words) ? words : previous;
      previous = sentence;
      const count = segment.split(PLACE).length - 1;
      next += count;
      return found
        .slice(next - count, next)
        .filter((_, index) => isInProse[next - count + index])
        .flatMap((cited) => cited.map((each) => ({ ...each, sentence })));
    }),
  );
}
