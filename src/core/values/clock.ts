// The time at which `browser.clock` starts a page's clock.
import { DAY_MS } from './duration.js';

const WRITTEN = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d{1,3})?)?(Z|[+-]\d\d:\d\d)?)?$/;

/** What a clock in that zone shows, read as if it were UTC. */
function wallTime(instant: number, timeZone?: string): number {
  // The Swedish format is the ISO format.
  const shown = new Date(instant).toLocaleString('sv-SE', { timeZone });
  return Date.parse(`${shown.replace(' ', 'T')}Z`);
}

/** Milliseconds since 1970, or undefined if it is no date. A time with no offset is in `timeZone`, else the machine's. */
export function readClock(written: string, timeZone?: string): number | undefined {
  const [, day, time = '00:00', seconds = ':00', offset] = WRITTEN.exec(written) ?? [];
  const wall = Date.parse(`${day}T${time}${seconds}Z`);
  // The parser takes 30 February for a day in March.
  if (!(wall >= 0) || new Date(wall).toISOString().slice(0, 10) !== day) return undefined;
  if (offset) {
    const instant = Date.parse(`${day}T${time}${seconds}${offset}`);
    return Number.isNaN(instant) ? undefined : instant;
  }
  const whole = wall - (wall % 1000);
  const byOffsetAt = (near: number) => whole - (wallTime(near, timeZone) - near);
  const [before, after] = [byOffsetAt(whole - DAY_MS), byOffsetAt(whole + DAY_MS)];
  // As in a browser: a time that comes twice is the first, and one that summer time skips moves forward.
  return ([before, after].find((each) => wallTime(each, timeZone) === whole) ?? before) + (wall % 1000);
}
