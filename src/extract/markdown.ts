import { createRequire } from 'node:module';
import type TurndownService from 'turndown';

// Loaded on first use: most specs ask for no Markdown.
const load = createRequire(import.meta.url);
let service: TurndownService | undefined;

function createService(): TurndownService {
  const Turndown: typeof TurndownService = load('turndown');
  const made = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
  made.use(load('@joplin/turndown-plugin-gfm').gfm);
  // Without their tags, 10² would be 102 and a citation would be part of a word.
  made.addRule('raised', {
    filter: ['sup', 'sub'],
    replacement: (content, { localName }) => content && `<${localName}>${content}</${localName}>`,
  });
  made.addRule('formula', {
    filter: (node) => node.hasAttribute('data-tex'),
    replacement: (_, { localName, textContent }) =>
      localName === 'div' ? `\n\n$$${textContent}$$\n\n` : `$${textContent}$`,
  });
  // Markdown lets HTML through, and a page's text must stay text.
  const escapeMarkdown = made.escape.bind(made);
  made.escape = (text) => escapeMarkdown(text).replace(/<(?![\s\d=])|&(?=#?\w+;)/g, '\\$&');
  return made;
}

export function toMarkdown(html: string): string {
  service ??= createService();
  return service.turndown(html).trim();
}
