// A break that the wire hides, or that cannot be read there, may still be shown on the page.

import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import { REDRAW_AFTER_ERROR_MS } from '../core/waits/streams.js';
import { vocabulary } from '../core/words/index.js';
import type { Answer } from './answer.js';

const EXCEPTION = /\b[A-Z]\w*(?:Error|Exception)\b/;

function tellsOfError(text: string): boolean {
  const names = ['seriousPopupError', 'errorPage', 'retry'] as const;
  return EXCEPTION.test(text) || names.some((name) => vocabulary.has(name, text));
}

/** The error that the page has put up, unless the answer went on after it. */
export async function shownError(tab: Tab, answer: Answer, deadline: Deadline): Promise<string | undefined> {
  const alerts = await tab.callAll(deadline, 'alertsSince', tab.traffic.actionAt, answer.bubbles);
  return alerts
    .flat()
    .find(({ text, at }) => at >= answer.changedAt - REDRAW_AFTER_ERROR_MS && tellsOfError(text))?.text;
}
