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
const BULLET = /^\s*(?:[-*+•|]|\d{1,3}\\?[.)、])\s*/;
const ENDS_SENTENCE = /[.!?。！？][^\p{L}\p{N}]{0,20}$/u;

/** Whether the line only names a source. Under the list's heading, any item does. */
function isEntry(line: string, isUnderHeading: boolean): boolean {
  const isItem = BULLET.test(line);
  const content = line
    .replace(BULLET, '')
    .replace(/<\/?sup>/g, '')
    .replace(/^[\s*_>]+/, '');
  const hasWords = /\p{L}/u.test(content);
  if (isUnderHeading && (isItem || !ENDS_SENTENCE.test(content))) return true;
  // Badges on a line of their own belong to the paragraph above.
  if (content.startsWith(NUMBER)) return isItem || hasWords;
  // A link may also be the subject of a sentence.
  return content.startsWith(LINK) && (!hasWords || !ENDS_SENTENCE.test(content));
}

const marksIn = (text: string) => text.split(HAS_MARK).length - 1;

/** For each marker of the text, whether it stands in prose. */
export function areInProse(text: string): boolean[] {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const last = lines.findLastIndex((line) => HAS_MARK.test(line));
  let isUnderHeading = false;
  return lines.flatMap((line, index) => {
    const isListed = isEntry(line, isUnderHeading && !line.startsWith('#'));
    isUnderHeading = HEADING.test(line) || (isUnderHeading && isListed);
    // Earlier in a text, "Source:" says what the paragraph before it rests on.
    const label = index === last ? LABEL.exec(line) : null;
    const inProse = isListed ? 0 : marksIn(line.slice(0, label?.index));
    return Array.from({ length: marksIn(line) }, (_, place) => place < inProse);
  });
}
