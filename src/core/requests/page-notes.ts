// What the script in the page tells the request log. It goes by the console, which keeps it in order with
// the browser's own events and delivers it even if the page leaves at once.
import type { Cause } from './log.js';

export const NOTE_MARK = 'taskrun:';

export interface Sending {
  id: string;
  method: string;
  url: string;
  cause: Cause;
  /** It was sent while the page unloaded, like a beacon, so no response will be seen. */
  isParting: boolean;
  /** Stands for a body that the browser may not show. */
  digest?: string;
}

/** A response with an error inside. */
export interface Answered {
  id: string;
  answer: string;
}
