import { createRequire } from 'node:module';
import type TurndownService from 'turndown';

// Loaded on first use: most specs ask for no Markdown.
const load = createRequire(import.meta.url);
let service: TurndownService | undefined;

export function toMarkdown(html: string): string {
  if (!service) {
    const Turndown: typeof TurndownService = load('turndown');
    service = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
    service.use(load('@joplin/turndown-plugin-gfm').gfm);
  }
  return service.turndown(html).trim();
}
