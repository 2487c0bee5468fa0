// React and others cut their work into tasks, each of which posts a message for the next. No timer or frame shows that work.
import { FAST_FORWARD_TASKS_MS, MESSAGE_TASKS_MS } from '../../core/waits/page-script.js';
import { intercept, native } from './jobs.js';

const { postMessage } = MessagePort.prototype;

let posted = 0;
/** How many had been posted when all were last known to be done. Several may wait at once, so none sets it sooner. */
let handled = 0;
/** The page posts such messages for ever, so there is no end to wait for. */
let isEndless = false;
/** When the first message that is not yet handled was posted. */
let postingSince = 0;

export function watchMessageTasks(): void {
  intercept(MessagePort.prototype, 'postMessage', (proceed, args) => {
    if (posted++ === handled) postingSince = native.now();
    return proceed(args);
  });
}

export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    Reflect.apply(postMessage, port2, [0]);
  });
}

/** Whether tasks that began after this time have outlasted the wait for them, and may yet end. */
export function hasLongTasksSince(time: number): boolean {
  const isGoingOn = isEndless && posted !== handled;
  return isGoingOn && postingSince >= time && native.now() < postingSince + FAST_FORWARD_TASKS_MS;
}

/** Resolves once the page's tasks have stopped posting more. */
export async function messageTasksDone(): Promise<void> {
  const until = native.now() + MESSAGE_TASKS_MS;
  while (handled !== posted) {
    const seen = posted;
    await nextTask();
    // A page's message may be delivered just after a later one of another port.
    if (seen === posted) await nextTask();
    if (seen === posted) handled = seen;
    isEndless = seen !== posted && (isEndless || native.now() > until);
    if (isEndless) return;
  }
}
