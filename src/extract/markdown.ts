// From the plain HTML that the page script gives to Markdown.
import { createRequire } from 'node:module';
import type TurndownService from 'turndown';

// Loaded on first use: most specs ask for no Markdown.
const load = createRequire(import.meta.url);
let service: TurndownService | undefined;

/** Stand for the text's own brackets until it is known what follows them. Unicode keeps them for such use. */
const [OPEN, CLOSE] = ['\ufdd0', '\ufdd1'];

function createService(): TurndownService {
  const Turndown: typeof TurndownService = load('turndown');
  const converter = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
  converter.use(load('@joplin/turndown-plugin-gfm').gfm);
  // Without their tags, 10² would be 102 and a citation would be part of a word.
  converter.addRule('raised', {
    filter: ['sup', 'sub'],
    replacement: (content, { localName }) => content && `<${localName}>${content}</${localName}>`,
  });
  converter.addRule('formula', {
    filter: (node) => node.hasAttribute('data-tex'),
    replacement: (_, node) => {
      const tex = node.getAttribute('data-tex');
      return node.localName === 'div' ? `\n\n$$${tex}$$\n\n` : `$${tex}$`;
    },
  });
  const escapeMarkdown = converter.escape.bind(converter);
  converter.escape = (text) =>
    escapeMarkdown(text.replaceAll('[', OPEN).replaceAll(']', CLOSE))
      // Markdown lets HTML through, and a page's text must stay text.
      .replace(/<(?![\s\d=])|&(?=#?\w+;)|(?<!\\)~(?=~)/g, '\\$&')
      // Inside a word, it marks nothing.
      .replace(/(?<=[\p{L}\d])\\_(?=[\p{L}\d])/gu, '_');
  return converter;
}

/** `[1]` is only text. Brackets are escaped where they would make a link, its definition or a tick box. */
function withBrackets(markdown: string): string {
  return markdown
    .replace(/\ufdd0([^\ufdd0\ufdd1]*)\ufdd1(?!\()/g, (pair, inside, at: number) => {
      const startsLine = /(^|\n)[\s>*+\d.-]*$/.test(markdown.slice(Math.max(0, at - 40), at));
      const isSyntax = markdown[at + pair.length] === ':' || /^[ x]$/i.test(inside);
      return startsLine && isSyntax ? pair : `[${inside}]`;
    })
    .replaceAll(OPEN, '\\[')
    .replaceAll(CLOSE, '\\]');
}

export function toMarkdown(html: string): string {
  service ??= createService();
  return withBrackets(service.turndown(html.replace(/[\ufdd0\ufdd1]/g, ''))).trim();
}
