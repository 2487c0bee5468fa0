import type { Target, TargetEntry } from '../../core/target.js';
import type { Reply } from '../../injected/chat/reply.js';
import { PageElement } from '../page/element.js';

/** A reply in several bubbles. It is read as one text, and is its last bubble for any other purpose. */
export class Bubbles extends PageElement {
  constructor(
    last: PageElement,
    readonly parts: PageElement[],
  ) {
    super(last.frame, last.ref);
  }
}

/** `.answer a` means the same as `a` within `.answer`, and so is kept to the latest reply too. */
export function withinReply(target: Target, reply: Reply | undefined): Target {
  const answer = reply?.entry;
  if (answer?.by !== 'css') return target;
  return target.map((entry): TargetEntry => {
    const isPlain =
      entry.by === 'css' && !entry.within && entry.nth === undefined && !entry.value.includes(',');
    const rest =
      isPlain && entry.value.startsWith(`${answer.value} `) && entry.value.slice(answer.value.length).trim();
    if (!rest || /^[+~]/.test(rest)) return entry;
    return { ...entry, value: rest.replace(/^>/, ':scope >'), within: [{ by: 'css', value: answer.value }] };
  });
}
