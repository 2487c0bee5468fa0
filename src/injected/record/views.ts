// Tells Node what the page shows, and how the tab got there. The tab may be closed at any moment.
import { VIEW_DELAY_MS } from '../../core/waits/recording.js';
import { native } from '../activity/jobs.js';
import { mainHeadings, pageText } from '../dom/text.js';
import { markedNoticeSince } from '../notices.js';
import { decideNow, listen, send } from './channel.js';

const MOST_LINES = 3000;

interface Entry {
  index: number;
}

/** The parts of the Navigation API that are used here. */
interface Navigation extends EventTarget {
  currentEntry: Entry;
  activation?: { from?: Entry; entry: Entry };
}

interface NavigateEvent extends Event {
  navigationType: string;
  userInitiated: boolean;
  sourceElement?: Element;
  destination: Entry & { url: string; sameDocument: boolean };
}

let changes = 0;
let inputAt = 0;
let isDue = false;
let sent = '';

/** Grows whenever the page changes its content or its address. */
export const changeCount = () => changes;

export function sendView(): void {
  isDue = false;
  const lines = pageText({ inSight: true }).split('\n').slice(0, MOST_LINES);
  const view = {
    url: location.href,
    lines,
    headings: mainHeadings().slice(1),
    notice: markedNoticeSince(inputAt),
  };
  const text = JSON.stringify(view);
  if (text !== sent) send({ type: 'view', view });
  sent = text;
}

function noteChange(): void {
  if (!isDue) native.setTimeout(() => isDue && sendView(), VIEW_DELAY_MS);
  isDue = true;
}

/** The browser's own buttons and address bar cause no event for another document, and a page's links do. */
function recordNavigation(navigation: Navigation): void {
  navigation.addEventListener('navigate', (event) => {
    const { destination, navigationType, userInitiated, sourceElement } = event as NavigateEvent;
    changes++;
    decideNow();
    if (!destination.sameDocument)
      return userInitiated && navigationType === 'traverse' ? undefined : send({ type: 'leaving' });
    if (!userInitiated || sourceElement) return;
    const isBack = navigationType === 'traverse' && destination.index === navigation.currentEntry.index - 1;
    send({ type: 'arrived', how: isBack ? 'back' : 'load', url: destination.url, isByPerson: true });
  });
  const [{ type }] = performance.getEntriesByType('navigation') as [PerformanceNavigationTiming];
  const { from, entry } = navigation.activation ?? {};
  const isBack = type === 'back_forward' && !!entry && entry.index === (from?.index ?? 0) - 1;
  send({ type: 'arrived', how: type === 'reload' ? 'reload' : isBack ? 'back' : 'load', url: location.href });
}

export function recordViews(): void {
  const observer = new MutationObserver((records) => {
    if (records.some(({ attributeName }) => attributeName !== 'style')) changes++;
    noteChange();
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  for (const type of ['animationend', 'transitionend'] as const) listen(type, noteChange);
  for (const type of ['pointerdown', 'keydown'] as const)
    listen(type, ({ isTrusted }) => {
      if (!isTrusted) return;
      decideNow();
      if (isDue && type === 'pointerdown') sendView();
      inputAt = native.now();
    });
  window.addEventListener('pagehide', decideNow);
  window.addEventListener('DOMContentLoaded', sendView);
  const navigation = Reflect.get(window, 'navigation') as Navigation | undefined;
  if (navigation && window === window.top && location.href !== 'about:blank') recordNavigation(navigation);
}
