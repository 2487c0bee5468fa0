// React and others cut their work into tasks, each of which posts a message for the next. No timer or frame shows that work.
import { MESSAGE_TASKS_MS } from '../../core/waits/page-script.js';
import { intercept, native } from './jobs.js';

const { postMessage } = MessagePort.prototype;

let posted = 0;
let handled = 0;
/** The page posts such messages for ever, so there is no end to wait for. */
let isEndless = false;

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

/** Resolves once the page's tasks have stopped posting more. */
export async function messageTasksDone(): Promise<void> {
  const until = native.now() + MESSAGE_TASKS_MS;
  while (handled !== posted) {
    handled = posted;
    await nextTask();
    // A page's message may be delivered just after a later one of another port.
    if (handled === posted) await nextTask();
    isEndless = handled !== posted && (isEndless || native.now() > until);
    if (isEndless) return;
  }
}
