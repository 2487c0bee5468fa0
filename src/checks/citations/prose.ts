// Tells a text's prose from its list of sources. A list names pages, and does not say what rests on them.
import { SOURCE_LIST_NAMES } from '../../core/words/sources.js';

/** Stand for a marker in a line: one that shows a number, and a link with words of its own. */
export const [NUMBER, LINK] = ['\uE000', '\uE001'];

const HAS_MARK = /[\uE000\uE001]/;
const NAME = `(?:${SOURCE_LIST_NAMES.map(({ source }) => source).join('|')})`;
const DECORATION = '[^\\p{L}\\uE000\\uE001]{0,12}';
const HEADING = new RegExp(`^${DECORATION}${NAME}${DECORATION}$`, 'iu');
/** "Sources:" at the start of a line or of a sentence, with the list after it. */
const LABEL = new RegExp(`(?<=^${DECORATION}|[.!?。！？][ *_(（]{0,4})${NAME}[*_]{0,2} ?[:：]`, 'iu');
const MENTION = new RegExp(`(?<![a-z])${NAME}(?![a-z])`, 'iu');
const INTRODUCTION = /^(?:#.{0,80}|.{0,80}[:：][*_]*|\*\*.{0,80}\*\*)\s*$/;
const DIGEST_SHARE = 2 / 3;
const BULLET = /^\s*(?:[-*+•|]|\d{1,3}\\?[.)、])\s*/;
const ENDS_SENTENCE = /[.!?。！？][^\p{L}\p{N}]{0,20}$/u;

/** A link, and then a few words about it. */
const DESCRIBED_LINK = /^\uE001[*_]*\s*[-–—:：|(（,，.]/;

/** `named` is a heading that says no more than "Sources". One that only `mentions` them may lead to prose. */
type Heading = 'named' | 'mentions' | undefined;

function headingOf(line: string): Heading {
  if (HEADING.test(line)) return 'named';
  return INTRODUCTION.test(line) && MENTION.test(line) ? 'mentions' : undefined;
}

function contentOf(line: string): string {
  return line
    .replace(BULLET, '')
    .replace(/<\/?sup>/g, '')
    .replace(/^[\s*_>]+/, '');
}

/** Whether the line only names a source. */
function isEntry(line: string, under: Heading, isDigest: boolean): boolean {
  const [isItem, content] = [BULLET.test(line), contentOf(line)];
  const [hasWords, isSentence] = [/\p{L}/u.test(content), ENDS_SENTENCE.test(content)];
  if (under === 'named' && (isItem || !isSentence)) return true;
  if (under === 'mentions' && isItem && !content.includes(NUMBER)) return true;
  // Badges on a line of their own belong to the paragraph above.
  if (content.startsWith(NUMBER)) return isItem || hasWords;
  // A link may also be the subject of a sentence.
  return (
    content.startsWith(LINK) && (!hasWords || !isSentence || (DESCRIBED_LINK.test(content) && !isDigest))
  );
}

const marksIn = (text: string) => text.split(HAS_MARK).length - 1;

/** For each marker of the text, whether it stands in prose. */
export function areInProse(text: string): boolean[] {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const last = lines.findLastIndex((line) => HAS_MARK.test(line));
  // In a digest, what is said about each link is the answer itself.
  const isDigest =
    lines.filter((line) => DESCRIBED_LINK.test(contentOf(line))).join('').length > DIGEST_SHARE * text.length;
  let under: Heading;
  return lines.flatMap((line, index) => {
    const isListed = isEntry(line, line.startsWith('#') ? undefined : under, isDigest);
    under = isListed && under ? under : headingOf(line);
    // Earlier in a text, "Source:" says what the paragraph before it rests on.
    const label = index === last ? LABEL.exec(line) : null;
    const inProse = isListed ? 0 : marksIn(line.slice(0, label?.index));
    return Array.from({ length: marksIn(line) }, (_, place) => place < inProse);
  });
}
