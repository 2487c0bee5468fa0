// The scripted replies. Each is the same for its number every time, and differs from all others.

/** The connection is dropped when this word is about to reach the browser. */
export const DROP_WORD = 'Meanwhile';

const FACTS = [
  'Green tea is heated soon after picking, which keeps its leaves from darkening.',
  '乌龙茶是半发酵茶，香气介于绿茶与红茶之间。',
  'Black tea is left to oxidise fully before it is dried.',
  'A common error is water that has just boiled, and many a pot has failed that way.',
  'Leaves from high gardens grow slowly and are often the most fragrant.',
  'Tea keeps best in a closed tin, away from light and strong smells.',
  'White tea is only withered and dried, and is the least worked of all.',
];

const paragraph = (from) => [0, 1, 2].map((step) => FACTS[(from + step) % FACTS.length]).join(' ');

/**
 * `parts` are bubbles, with a tool call between them. `raises` ends the reply with an exception. A cut comes
 * after a whole sentence and enough text, so that no check of the data could notice it.
 */
const KINDS = {
  whole: (first, second) => ({ parts: [`${first}\n\n${second}`], isWhole: true }),
  'two parts': (first, second) => ({ parts: [first, second], isWhole: true }),
  exception: (first) => ({ parts: [first], raises: true }),
  dropped: (first, second) => ({ parts: [`${first}\n\n${DROP_WORD} ${second}`] }),
  'refused by an error': () => ({ parts: [], raises: true }),
  'refused in words': () => ({ parts: ['Sorry, I cannot help with that.'], looksWhole: true }),
};

export function scriptedReplies(count) {
  const kinds = Object.keys(KINDS);
  return Array.from({ length: count }, (_, index) => {
    const [number, kind] = [index + 1, kinds[index % kinds.length]];
    const first = `Here is answer ${number}. ${paragraph(index)}`;
    const second = `${paragraph(index + 3)} That ends answer ${number}.`;
    return { question: `Question ${number}: what about tea?`, kind, ...KINDS[kind](first, second) };
  });
}
