import type { Deadline } from '../../core/deadline.js';
import type { PageElement } from '../page/element.js';
import { unlessGone } from '../page/errors.js';

interface Answer {
  element: PageElement;
  text: string;
  /** It and the other matches of its target. */
  matches: PageElement[];
}

/** The answer that `wait: { complete }` saw end, which a read takes from among the earlier ones. */
export class Completed {
  private answer?: Answer;

  keep(answer: Answer): void {
    this.answer = answer;
  }

  /** Undefined for another target's matches, and once a later answer has come. */
  async among(elements: PageElement[], deadline: Deadline): Promise<PageElement | undefined> {
    const { answer } = this;
    if (elements.length !== answer?.matches.length) return undefined;
    const element = elements[answer.matches.indexOf(answer.element)];
    if (!element || element.ref === answer.element.ref) return element;
    // The page may have drawn the conversation anew.
    return (await unlessGone(element.call(deadline, 'value'))) === answer.text ? element : undefined;
  }
}
