// Follows the short messages that come and go, since a toast may have left before anyone looks.

import { collapseSpaces } from '../core/text.js';
import {
  NOTICE_LIFE_MS,
  NOTICE_POLL_MS,
  NOTICE_REPLACEMENT_MS,
  NOTICE_WITHDRAWAL_MS,
} from '../core/waits/page-script.js';
import { lastResponseAt, native } from './activity/jobs.js';
import { isInRecord } from './dom/records.js';
import { visibleText } from './dom/text.js';
import { lineage, parentOf, selectAll } from './dom/tree.js';
import { whileStill } from './visibility/still.js';
import { isVisible } from './visibility/visibility.js';

const NOTICE = [
  '[role=alert], [role=alertdialog], [role=status], [aria-live=polite], [aria-live=assertive], [id*=toast i]',
  ...['toast', 'snackbar', 'notification', 'alert', 'flash', 'error', 'invalid-feedback'].map(
    (name) => `[class*=${name} i]`,
  ),
].join(', ');
const LONGEST_MESSAGE = 400;

const MOST_CHANGES = 50;
const MOST_KEPT = 20;

export interface Message {
  element: Element;
  holder: Element | null;
  text: string;
  at: number;
  /** The page marks it as a notice. */
  isNotice: boolean;
  floats: boolean;
  seenAt: number;
  leftAt?: number;
  /** It timed out: no response removed it, and no other message replaced it. */
  hasExpired?: boolean;
}

const messages: Message[] = [];
/** What the page's notices said just before the last click. */
const noticesBeforeClick = new Set<string>();
const changed = new Map<Element, number>();
let isScanScheduled = false;
let scrolledPane: Element | undefined;

function textOf(element: Element): string {
  const isShort = element.isConnected && element.textContent.length <= LONGEST_MESSAGE;
  return isShort && isVisible(element) ? collapseSpaces(visibleText(element)) : '';
}

const withoutNumbers = (text: string) => text.replace(/\d+/g, '');

function followShown(message: Message): void {
  const { element, holder, isNotice, floats, at, seenAt } = message;
  const text = textOf(element);
  // A countdown stays the same message.
  if (text && withoutNumbers(text) === withoutNumbers(message.text)) {
    message.seenAt = native.now();
    return;
  }
  const isPlaceEmpty = element.isConnected || holder === document.body || holder?.textContent.trim() === '';
  const wasAnswered = lastResponseAt() > Math.max(at, seenAt - NOTICE_WITHDRAWAL_MS);
  message.leftAt = native.now();
  message.hasExpired = !text && (isNotice || floats || isPlaceEmpty) && !wasAnswered;
}

/** True when it has been recorded, or is known not to be a message. */
function note(element: Element, at: number): boolean {
  const isNotice = element.matches(NOTICE);
  // This needs no layout, and rules out the cells of a list.
  if (!element.isConnected || (!isNotice && isInRecord(element))) return true;
  const text = textOf(element);
  if (!text) return native.now() - at > NOTICE_LIFE_MS.fading;
  const isKnown = messages.some((each) => !each.leftAt && (each.element === element || each.text === text));
  if (isKnown || noticesBeforeClick.has(text)) return true;
  const floats = [...lineage(element)]
    .slice(0, 2)
    .some((each) => getComputedStyle(each).position === 'fixed');
  const message = { element, holder: parentOf(element), text, at, isNotice, floats, seenAt: native.now() };
  if (messages.push(message) > MOST_KEPT) messages.shift();
  return true;
}

export const scanMessages = (): void => whileStill(scan);

function scan(): void {
  const isFollowed = ({ leftAt, at }: Message) => !leftAt && native.now() - at < NOTICE_LIFE_MS.shown;
  messages.filter(isFollowed).forEach(followShown);
  for (const [element, at] of changed) {
    const around = element.closest(NOTICE);
    const inner = [...element.querySelectorAll(NOTICE)].slice(0, MOST_KEPT);
    const isShort = (each: Element | null) => each !== null && each.textContent.length <= LONGEST_MESSAGE;
    const found = isShort(around) ? [around] : inner.length > 0 ? inner : [element];
    const open = found.filter((each) => each && isShort(each) && !note(each, at));
    if (open.length === 0) changed.delete(element);
  }
  if (changed.size > 0 || messages.some(isFollowed)) scheduleScan();
}

function scheduleScan(): void {
  if (isScanScheduled) return;
  isScanScheduled = true;
  native.setTimeout(() => {
    isScanScheduled = false;
    scanMessages();
  }, NOTICE_POLL_MS);
}

function onChange({ type, target, addedNodes, attributeName }: MutationRecord): void {
  const isRestyled = type === 'attributes' && attributeName !== 'hidden';
  if (isRestyled && !(target as Element).matches(NOTICE)) return;
  for (const node of type === 'childList' ? addedNodes : [target]) {
    const element = node instanceof Element ? node : parentOf(node);
    if (!element || changed.size >= MOST_CHANGES) continue;
    if (!scrolledPane?.contains(element) || element.matches(NOTICE)) changed.set(element, native.now());
  }
}

/** What a virtual list draws in its pane meanwhile is rows. Following them as messages costs more than reading them. */
export async function whileScrolling(pane: Element, work: () => Promise<void>): Promise<void> {
  scrolledPane = pane;
  await work().finally(() => (scrolledPane = undefined));
}

export function watchMessages(): void {
  const observer = new MutationObserver((records) => {
    records.forEach(onChange);
    if (changed.size > 0) scheduleScan();
  });
  document.addEventListener('DOMContentLoaded', () => {
    const attributeFilter = ['class', 'style', 'hidden'];
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter });
    for (const notice of [...document.querySelectorAll(NOTICE)].slice(0, MOST_KEPT))
      changed.set(notice, native.now());
    if (changed.size > 0) scheduleScan();
  });
  const onInput = () => {
    noticesBeforeClick.clear();
    for (const notice of [...document.querySelectorAll(NOTICE)].slice(0, MOST_CHANGES))
      noticesBeforeClick.add(textOf(notice));
  };
  window.addEventListener('pointerdown', onInput, true);
}

const CONTROL = 'a, button, input, select';
/** More new messages than this are a new view. */
const MOST_PLAIN = 3;

function messagesSince(since: number): Message[] {
  scanMessages();
  return messages.filter(({ at }) => at >= since);
}

/** The latest message that the page marks as a notice, without the words of its buttons. */
export function markedNoticeSince(since: number): string | undefined {
  const message = messagesSince(since).findLast(
    ({ isNotice, element }) => isNotice && !element.closest(CONTROL),
  );
  const buttons = [...(message?.element.querySelectorAll('button') ?? [])];
  return (
    message && buttons.reduce((text, { textContent }) => text.replace(textContent, ''), message.text).trim()
  );
}

/** The latest notice, which may say why a step has failed. */
export function noticeSince(since: number): string | undefined {
  const recent = messagesSince(since);
  const marked =
    recent.findLast(({ isNotice }) => isNotice)?.text ??
    selectAll(document, NOTICE)
      .map(textOf)
      .find((text) => text && !noticesBeforeClick.has(text));
  const plain = recent.filter(({ element }) => !element.closest(CONTROL) && !element.querySelector(CONTROL));
  return marked ?? (recent.length <= MOST_PLAIN ? plain.at(-1)?.text : undefined);
}

/** The messages that are shown now, and are of a kind that may leave by itself. */
export function shownToasts(): string[] {
  const floating = messagesSince(0).filter(({ floats, leftAt }) => floats && !leftAt);
  return [...selectAll(document, NOTICE).map(textOf), ...floating.map(({ text }) => text)].filter(Boolean);
}

/** The messages that were shown, timed out, and were not replaced by a later one. */
export function expiredSince(since: number): string[] {
  const recent = messagesSince(since);
  const isReplaced = ({ at, leftAt = 0, text, element }: Message) =>
    recent.some(
      (other) =>
        other.at > at &&
        other.text !== text &&
        (other.isNotice || other.element === element || other.at > leftAt - NOTICE_REPLACEMENT_MS),
    );
  return recent.filter((message) => message.hasExpired && !isReplaced(message)).map(({ text }) => text);
}

export function isInNotice(element: Element): boolean {
  return (element.closest(NOTICE)?.textContent.length ?? Number.POSITIVE_INFINITY) <= LONGEST_MESSAGE;
}

/** A toast stops its clock while the pointer rests on it. */
export function isNoticeHovered(): boolean {
  const hovered = [...document.querySelectorAll(':hover')].at(-1);
  return hovered !== undefined && isInNotice(hovered);
}
