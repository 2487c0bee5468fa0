import type { Source } from '../chat/answers.js';
import { find, get, render } from './helpers.js';

function make(tag: string, children: (Node | string)[], properties: object = {}): HTMLElement {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A badge has a hidden dash in it, and gets its address only once the answer has ended. */
function badge(number: string, url?: string): HTMLElement {
  const parts = [
    make('span', ['-'], { style: 'opacity: 0' }),
    make('span', [number], { style: 'position: absolute' }),
  ];
  return make('a', [make('span', parts, { className: 'ds-markdown-cite' })], url ? { href: url } : {});
}

function table(block: string): HTMLElement {
  const [header = '', , ...body] = block.split('\n');
  const row = (line: string, tag: string) =>
    make(
      'tr',
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => make(tag, [cell.trim()])),
    );
  return make('table', [row(header, 'th'), ...body.map((line) => row(line, 'td'))]);
}

/** Draws the little Markdown that the look-alike's answers use. */
export function drawAnswer(text: string, urls: string[]): HTMLElement[] {
  return text.split('\n\n').map((block) => {
    if (block.startsWith('|')) return table(block);
    if (block.startsWith('### ')) return make('h3', [block.slice(4)]);
    const parts = block.split(/\[citation:(\d+)\]/);
    return make(
      'p',
      parts.map((part, index) => (index % 2 ? badge(part, urls[Number(part) - 1]) : part)),
    );
  });
}

const list = find('._5be0');

/** Opens the panel, which loads as it scrolls and says nothing when that fails. */
export function showSources(chat: string, count: number): void {
  let isLoading = false;
  async function loadMore(): Promise<void> {
    const isNearEnd = list.scrollTop + list.clientHeight > list.scrollHeight - 60;
    if (isLoading || !isNearEnd || list.children.length >= count) return;
    isLoading = true;
    const query = new URLSearchParams({ chat, from: String(list.children.length) });
    for (const { title, snippet, url } of await get<Source[]>('chat/sources', query).catch(() => [])) {
      const card = render('#card', {
        'search-view-card__title': title,
        'search-view-card__snippet': snippet,
      });
      list.append(Object.assign(card, { href: url }));
    }
    isLoading = false;
  }
  find('._c3d8').hidden = false;
  list.replaceChildren();
  list.onscroll = loadMore;
  void loadMore();
}
