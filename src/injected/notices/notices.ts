// What the page has told its user since an action.
import { NOTICE_REPLACEMENT_MS } from '../../core/waits/page-script.js';
import { selectAll } from '../dom/selectors.js';
import {
  LONGEST_MESSAGE,
  lookAtMessages,
  type Message,
  messages,
  NOTICE,
  standing,
  textOf,
} from './watch.js';

const CONTROL = 'a, button, input, select';
/** More new messages than this are a new view. */
const MOST_PLAIN = 3;

function messagesSince(since: number): Message[] {
  lookAtMessages();
  return messages.filter(({ at }) => at >= since);
}

/** The latest notice, which may say why a step has failed. */
export function noticeSince(since: number): string | undefined {
  const recent = messagesSince(since);
  const marked =
    recent.findLast(({ isNotice }) => isNotice)?.text ??
    selectAll(document, NOTICE)
      .map(textOf)
      .find((text) => text && !standing.has(text));
  const plain = recent.filter(({ element }) => !element.closest(CONTROL) && !element.querySelector(CONTROL));
  return marked ?? (recent.length <= MOST_PLAIN ? plain.at(-1)?.text : undefined);
}

/** The messages that have been shown and have run their time, with no other after them to take them back. */
export function expiredSince(since: number): string[] {
  const recent = messagesSince(since);
  const isOverruled = ({ at, leftAt = 0, text, element }: Message) =>
    recent.some(
      (other) =>
        other.at > at &&
        other.text !== text &&
        (other.isNotice || other.element === element || other.at > leftAt - NOTICE_REPLACEMENT_MS),
    );
  return recent.filter((message) => message.hasExpired && !isOverruled(message)).map(({ text }) => text);
}

export function isInNotice(element: Element): boolean {
  return (element.closest(NOTICE)?.textContent.length ?? Number.POSITIVE_INFINITY) <= LONGEST_MESSAGE;
}

/** A toast stops its clock while the pointer rests on it. */
export function isNoticeHovered(): boolean {
  const hovered = [...document.querySelectorAll(':hover')].at(-1);
  return hovered !== undefined && isInNotice(hovered);
}
