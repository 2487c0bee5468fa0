// A page may poll for a while: an interval, and a timer that does nothing but clear it. That timer changes nothing
// itself, so it is work only as long as the loop is.

import { lastChangeAt } from './changes.js';
import { type Timer, timers } from './timers.js';

const ONLY_CLEARS =
  /^(?:\(\)\s*=>|function[\s\w]*\(\))[\s{]*(?:return\s+)?(?:window\.)?clearInterval\([\w$.]+\)[\s;}]*$/;

/** The loops that this timer may stop. Undefined if it may do more than that. */
export function loopsStoppedBy({ source, due }: Timer): Timer[] | undefined {
  if (!ONLY_CLEARS.test(source)) return undefined;
  return [...timers.values()].filter((loop) => loop.job.background && loop.due <= due);
}

/** It has had a turn on the page as it is now, has left it so, and has never set a timer or sent a request. */
export function isIdle({ armedAt, job }: Timer): boolean {
  return !job.hasLedOn && armedAt > Math.max(job.since, lastChangeAt());
}

/** The loops that hold up the next action, until they turn idle or are stopped. */
export function awaitedLoops(): Timer[] {
  return [...timers.values()].flatMap((timer) => loopsStoppedBy(timer) ?? []).filter((loop) => !isIdle(loop));
}
