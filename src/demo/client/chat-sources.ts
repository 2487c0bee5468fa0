import type { Source } from '../chat/answers.js';
import { find, render } from './dom.js';
import { get } from './requests.js';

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
