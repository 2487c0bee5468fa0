// The page's clock, which is set forward along with its timers: a debounce or a countdown asks it whether its time has come.
import { intercept, native } from './jobs.js';

let lead = 0;

export const pageNow = () => native.now() + lead;

/** Libraries keep this function as they load, so it is replaced from the start. */
export function watchClock(): void {
  intercept(Date, 'now', (proceed, args) => Number(proceed(args)) + lead);
}

export function setClockTo(time: number): void {
  if (time <= pageNow()) return;
  if (lead === 0) {
    intercept(performance, 'now', (proceed, args) => Number(proceed(args)) + lead);
    window.Date = new Proxy(Date, {
      construct: (original, args, subclass) =>
        Reflect.construct(original, args.length > 0 ? args : [original.now()], subclass),
    });
  }
  lead = time - native.now();
}
