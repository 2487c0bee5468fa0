// The browser dates an animation to the start of its first frame, which can lie before the input that caused it.

import { FRAME_LAG_MS } from '../../core/waits/page-script.js';
import { native } from './jobs.js';

const seen = new WeakMap<Animation, { startTime: Animation['startTime']; at: number }>();

/** When it began, by the browser's account. */
export const statedStart = ({ currentTime }: Animation) => native.now() - Number(currentTime);

/** The latest moment at which it can have begun. Asking notes that it runs, so no later input is taken for its cause. */
export function latestStart(animation: Animation): number {
  const { startTime } = animation;
  const known = seen.get(animation);
  // One that is played again has a new start time.
  if (known && startTime !== null && known.startTime === startTime) return known.at;
  const at = Math.min(native.now(), statedStart(animation) + FRAME_LAG_MS);
  seen.set(animation, { startTime, at });
  return at;
}
