// Runs in every frame before the page's own scripts. The build bundles it into one file.

import { decodeMessage, encodeMessage } from '../core/page-message.js';
import { watchDocument } from './activity/activity.js';
import { watchChanges } from './activity/changes.js';
import { watchFrameRequests } from './activity/frames.js';
import { watchInput } from './activity/jobs.js';
import { watchMessageTasks } from './activity/message-tasks.js';
import { watchRequests } from './activity/requests.js';
import { watchSockets } from './activity/streams.js';
import { watchClock, watchTimers } from './activity/timers.js';
import { api } from './api.js';
import { guardClicks } from './click.js';
import { watchClickListeners } from './dom/controls.js';
import { watchDrafts } from './dom/text.js';
import { watchMessages } from './notices.js';
import { watchFocus } from './popups/api.js';
import { watchScrollListeners } from './reading/virtual-list.js';
import { findElement, GoneError } from './refs.js';
import { type PatternAnswer, type PatternQuestion, SelectorError, withAnswers } from './targets/match.js';
import { watchUnseenRequests } from './wipe.js';

export type Reply =
  | { value: unknown }
  | { questions: PatternQuestion[] }
  | { gone: true }
  | { badSelector: string }
  | { fault: string };

/** The name of a function of `api`, its arguments, and Node's answers to earlier `questions`. */
export type Call = [name: keyof typeof api, args: unknown[], answers: PatternAnswer[]];

async function perform(...[name, args, answers]: Call): Promise<Reply> {
  try {
    const { value, questions } = withAnswers(answers, () => Reflect.apply(api[name], undefined, args));
    return questions.length > 0 ? { questions } : { value: await value };
  } catch (error) {
    if (error instanceof GoneError) return { gone: true };
    if (error instanceof SelectorError) return { badSelector: error.message };
    return { fault: String(error) };
  }
}

const runtime = {
  async call(message: string, attached?: unknown[]): Promise<string> {
    const calls = decodeMessage(message, attached) as Call[];
    return encodeMessage(await Promise.all(calls.map((call) => perform(...call))));
  },
  findElement,
};

declare global {
  interface Window {
    __taskrun?: typeof runtime;
  }
}

if (!window.__taskrun) {
  Object.defineProperty(window, '__taskrun', { value: runtime });
  watchDocument();
  guardClicks();
  watchInput();
  watchFocus();
  watchClock();
  watchTimers();
  watchFrameRequests();
  watchMessageTasks();
  watchRequests();
  watchSockets();
  watchUnseenRequests();
  watchChanges();
  watchMessages();
  watchDrafts();
  watchClickListeners();
  watchScrollListeners();
}
