// What the script in the page tells the request log. It goes by the console, which keeps it in order with
// the browser's own events and delivers it even if the page leaves at once.
import type { Cause } from './log.js';

export const NOTE_MARK = 'taskrun:';

export interface Sending {
  id: string;
  method: string;
  url: string;
  cause: Cause;
  /** It was sent as the page was being left, as a beacon is, and no answer to it can be heard. */
  isParting: boolean;
  /** Stands for a body that the browser may not show. */
  digest?: string;
}

/** An answer with an error inside. */
export interface Answered {
  id: string;
  answer: string;
}
