// What a model has done to a site, so that it neither does a thing twice nor goes round in circles.

import { createHash } from 'node:crypto';
import { retryIfGone } from '../browser/page/errors.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { PlannedStep } from '../core/plan.js';
import type { LoggedRequest, RequestLogView } from '../core/requests/log.js';
import { ignoreLine, nameOf } from '../core/requests/messages.js';
import { ownRequests } from '../core/requests/own-requests.js';
import { isSameOperation, isWrite } from '../core/requests/read-or-write.js';
import { isPageOrFetch, type Sent } from '../core/requests/refused-writes.js';
import { hasWords } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import type { Use } from '../injected/digest/uses.js';
import { refusal } from './planned-step.js';

export interface PageState {
  url: string;
  text: string;
  /** A hash of all that the page shows. */
  whole: string;
  /** Its path, and what its fields hold. */
  form: string;
  /** Those in its fields, apart from search boxes. */
  words: string[];
}

interface TakenStep {
  action: string;
  isFill: boolean;
  state: PageState;
  sent: Sent;
  /** Where its requests begin in the log. */
  firstRequest: number;
  /** Over a socket. */
  sentMessage: boolean;
  /** Set for a step that may submit. */
  use?: Use;
  /** Which answer of the model's it came from. */
  turn: number;
}

const LOOP_THRESHOLD = 3;

const actionOf = (step: PlannedStep) => JSON.stringify([step.do, step.on, step.with]);

/** Steps of one answer were meant together, as in "add two", if the page has moved on between them. */
const isMeantWith = (earlier: TakenStep, state: PageState, turn: number) =>
  earlier.turn === turn && earlier.state.whole !== state.whole;

/** By their definition, PUT and DELETE do the same once as twice. */
function submitsAnyOf(words: string[], { method, url, sent = '' }: LoggedRequest): boolean {
  const texts = [sent, ...url.searchParams.values(), ...new URLSearchParams(sent).values()];
  return /^(POST|PATCH)$/.test(method) && words.some((word) => texts.some((text) => hasWords(text, word)));
}

export function readPageState(tab: Tab, deadline: Deadline): Promise<PageState> {
  return retryIfGone(deadline, async () => {
    const [text, states] = await Promise.all([tab.text(deadline), tab.callAll(deadline, 'controlStates')]);
    const [url, controls] = [tab.page.url(), states.flat()];
    // A clock on the page is no progress.
    const timeless = text.replace(/\d+:\d\d(:\d\d)?/g, '');
    const whole = createHash('sha256')
      .update(JSON.stringify([url, timeless, controls]))
      .digest('hex');
    const filled = controls.filter((line) => /(holds ".*"|is checked|is filled in)$/.test(line));
    const values = filled.flatMap((line) => /^(?!searchbox).* holds "(.*)"$/.exec(line)?.[1] ?? []);
    const words = values.join(' ').match(/[\p{L}\p{N}]{2,}/gu) ?? [];
    return { url, text, whole, words, form: JSON.stringify([url.replace(/[?#].*/, ''), filled]) };
  });
}

export class RepeatGuard {
  private readonly actions: TakenStep[] = [];
  private readonly tries = new Map<string, number>();

  /** Throws LOOP when the model comes to the same step on the same page a third time, by whatever way. */
  count(step: PlannedStep, description: string, { whole }: PageState): void {
    const key = whole + actionOf(step);
    const tries = (this.tries.get(key) ?? 0) + 1;
    this.tries.set(key, tries);
    if (tries === LOOP_THRESHOLD)
      throw new TaskError(
        'LOOP',
        `The model is going in circles: it came to ${description} three times on the same page.`,
      );
  }

  /** Throws if the site may have acted on this already. */
  requireNoRepeat(step: PlannedStep, state: PageState, turn: number, use?: Use): void {
    const isRetry = use?.names.some((name) => vocabulary.has('retry', name));
    const repeats = (earlier: TakenStep, index: number) => {
      const isSame = earlier.action === actionOf(step);
      const isSameForm = earlier.state.form === state.form;
      const isLater = earlier.turn !== turn;
      const retyped = isLater && isSameForm ? this.retypedAfter(index) : [];
      const isEnterAfterButton = use?.isEnterInField === true && earlier.use?.isLink === false;
      const isButtonAfterEnter = earlier.use?.isEnterInField === true && use?.isLink === false;
      // The page took the values out of their fields, and they have been put back.
      const isRefilled = retyped.some((each) => each.state.form !== state.form);
      if (isRefilled && (isEnterAfterButton || isButtonAfterEnter)) return true;
      const isOtherWay = isEnterAfterButton || (isButtonAfterEnter && use?.followsField === true);
      // A socket or the page's own storage may have taken what no request shows.
      if (earlier.sent !== 'write') {
        if (use?.isLink || !(isSame || (isOtherWay && earlier.sentMessage))) return false;
        if (isSame && retyped.length > 0) return true;
        if (earlier.sent === 'read') return earlier.state.whole === state.whole;
        return isLater && this.actions.slice(index).every((each) => each.state.whole === state.whole);
      }
      if (isMeantWith(earlier, state, turn)) return false;
      const isSameSending = isSame || isOtherWay || (earlier.use?.submitsForm && use?.submitsForm);
      return isRetry || (isSameSending && isSameForm);
    };
    if (this.actions.some(repeats)) throw refusal('That has been done already, and may not be done twice.');
  }

  /**
   * Throws if a step did nothing but send the fields' values a second time. That shows only once the page has settled:
   * until then, "Publish" may be saving once more before it publishes.
   */
  requireSentOnce(log: RequestLogView): void {
    const own = new Set(ownRequests(log, (request) => isPageOrFetch(request) && !request.cause?.isFromLoop));
    const writing = this.actions.flatMap((step, index) => {
      const during = log.entries.slice(step.firstRequest, this.actions[index + 1]?.firstRequest);
      const requests = during.filter((request) => own.has(request));
      return requests.some(isWrite) ? { ...step, requests } : [];
    });
    for (const [index, { use, state, turn, requests }] of writing.entries()) {
      const last = writing[index - 1];
      if (!use || !last?.use || last.state.form !== state.form) continue;
      if (isMeantWith(last, state, turn)) continue;
      // A link may act by a GET, and the write after it only search again.
      const sent = requests.slice(0, requests.findLastIndex(isWrite) + 1);
      const isRepeat = (request: LoggedRequest) =>
        last.requests.some((each) => isSameOperation(each, request));
      const repeat = sent.every(isRepeat) && sent.find((request) => submitsAnyOf(state.words, request));
      if (repeat)
        throw refusal(
          `Two of the model's steps sent the same values (${nameOf(repeat)}). The site may now have them twice.\n` +
            `If that request only reads, add to the spec: ${ignoreLine(repeat)}`,
        );
    }
  }

  add(step: PlannedStep, action: Omit<TakenStep, 'action'>): void {
    this.actions.push({ ...action, action: actionOf(step) });
  }

  /** The later steps that typed again what had been typed before this one. */
  private retypedAfter(index: number): TakenStep[] {
    const typed = this.actions.slice(0, index).flatMap(({ action, isFill }) => (isFill ? action : []));
    return this.actions.slice(index).filter(({ action }) => typed.includes(action));
  }
}
