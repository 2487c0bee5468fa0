// The frames that the page draws, and whether it is waiting for one.

import { ANIMATION_FRAME_TIMEOUT_MS } from '../../core/waits/page-script.js';
import { intercept, native } from './jobs.js';
import { messageTasksDone } from './message-tasks.js';

const requested = new Set<unknown>();

export function watchFrameRequests(): void {
  intercept(window, 'requestAnimationFrame', (proceed, args) => {
    const [callback] = args;
    if (typeof callback !== 'function') return proceed(args);
    const id = proceed([
      (time: number) => {
        requested.delete(id);
        callback(time);
      },
    ]);
    requested.add(id);
    return id;
  });
  intercept(window, 'cancelAnimationFrame', (proceed, args) => {
    requested.delete(args[0]);
    return proceed(args);
  });
}

export const awaitsFrame = () => requested.size > 0;

/** Lets the page draw a frame, and run the callbacks and tasks that wait for it. */
export async function nextFrame(): Promise<void> {
  await new Promise((resolve) => {
    native.requestAnimationFrame(() => native.setTimeout(resolve));
    native.setTimeout(resolve, ANIMATION_FRAME_TIMEOUT_MS);
  });
  await messageTasksDone();
}
