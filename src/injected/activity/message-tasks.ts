// React and others cut their work into tasks, each of which posts a message for the next. No timer or frame shows that work.
import { MESSAGE_TASKS_MS } from '../../core/waits/page-script.js';
import { intercept, native } from './jobs.js';

const { postMessage } = MessagePort.prototype;

let posted = 0;
/** How many had been posted when all were last known to be done. Several may wait at once, so none sets it sooner. */
let handled = 0;
/** When a wait for them last gave up. Unset once they end: until then, no other wait is worth it. */
let gaveUpAt: number | undefined;

export function watchMessageTasks(): void {
  intercept(MessagePort.prototype, 'postMessage', (proceed, args) => {
    posted++;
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

/** Whether tasks are going on that have outlasted a wait since this time, and none before it. */
export const hasLongTasksSince = (time: number) => gaveUpAt !== undefined && gaveUpAt >= time;

/** Resolves once the page's tasks have stopped posting more. */
export async function messageTasksDone(): Promise<void> {
  const until = native.now() + MESSAGE_TASKS_MS;
  while (handled !== posted) {
    const seen = posted;
    await nextTask();
    // A page's message may be delivered just after a later one of another port.
    if (seen === posted) await nextTask();
    if (seen === posted) [handled, gaveUpAt] = [seen, undefined];
    else if (native.now() > until) gaveUpAt ??= native.now();
    if (gaveUpAt !== undefined) return;
  }
}
