// Made-up answers: the same for a question every time, and different for each question.
import { createHash } from 'node:crypto';

export interface Source {
  title: string;
  url: string;
  snippet: string;
}

export interface Answer {
  thinking: string;
  /** Markdown, with markers such as `[citation:3]`. */
  text: string;
  sources: Source[];
  /** The label that opens the sources. The real site has two. */
  searchLabel: '已阅读' | '搜索到';
  /** Only about half of the real site's answers end with a note that AI made them. */
  hasNote: boolean;
}

const FACTS = [
  'Green tea is heated soon after picking, which keeps its leaves from darkening',
  '乌龙茶是半发酵茶，香气介于绿茶与红茶之间',
  'Black tea is left to oxidise fully before it is dried',
  'White tea is only withered and dried, and is the least worked of all',
  '普洱茶可以存放多年，味道会随时间变化',
  'Water that has just boiled makes delicate leaves taste bitter',
  'Leaves from high gardens grow slowly and are often the most fragrant',
  'Tea keeps best in a closed tin, away from light and strong smells',
];

const TABLE =
  '| Tea | Water | Time |\n| --- | --- | --- |\n| Green | 80 °C | 2 min |\n| Oolong | 90 °C | 3 min |';

const ENDINGS = [
  'That is all that was found.',
  '以上就是搜索到的全部内容。[citation:2][citation:3]',
  '需要我再介绍一下冲泡方法吗？',
  '希望这些对你有帮助 🍵',
  '（以上内容仅供参考。）',
];

export function answerTo(question: string, site: string): Answer {
  const digest = createHash('sha256').update(question).digest();
  const id = digest.toString('hex', 0, 4);
  const factOf = (index: number) => FACTS[(digest.readUInt8(4) + index) % FACTS.length];
  const sources = Array.from({ length: 9 + (digest.readUInt8(5) % 4) }, (_, index) => ({
    title: `Tea notes ${id}, part ${index + 1}`,
    url: `${site}/chat/source/${id}-${index + 1}?fact=${FACTS.indexOf(factOf(index) ?? '')}`,
    snippet: `${factOf(index)}.`,
  }));
  // More pages are read than cited.
  const cited = (...indexes: number[]) =>
    indexes.map((index) => `${factOf(index)}[citation:${index + 1}].`).join(' ');
  const blocks = [
    `### Answer ${id}`,
    'This look-alike knows only about tea, whatever it is asked. It searched a few made-up pages, read each of them, and sums up here what they say about growing, making and keeping it.',
    cited(0, 1, 2),
    cited(3, 4, 5, 6, 7),
    `${factOf(0)}[citation:1][citation:9].`,
    TABLE,
    ENDINGS[digest.readUInt8(6) % ENDINGS.length],
  ];
  return {
    thinking: 'The visitor wants an answer with sources. I will search first, then sum up.',
    text: blocks.join('\n\n'),
    sources,
    searchLabel: digest.readUInt8(7) % 2 ? '已阅读' : '搜索到',
    hasNote: digest.readUInt8(9) % 2 === 0,
  };
}

/** The text as a faithful copy of the page gives it: each marker a link to its source. */
export function withLinks({ text, sources }: Answer): string {
  return text.replace(
    /\[citation:(\d+)\]/g,
    (_, number) => `[${number}](${sources[Number(number) - 1]?.url})`,
  );
}

export function sourcePage(fact: number): string {
  return `<!doctype html><meta charset="utf-8"><title>Tea notes</title><h1>Tea notes</h1><p>${FACTS[fact] ?? ''}.</p>`;
}
