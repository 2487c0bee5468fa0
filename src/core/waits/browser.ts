// How long the browser gets for its own work.

/** To start a browser, or connect to one. */
export const BROWSER_LAUNCH_MS = 30_000;
/** A browser that hangs while it closes must not hang the run. */
export const BROWSER_CLOSE_MS = 10_000;
/** A browser that opens no context in this time has hung. */
export const CONTEXT_OPEN_MS = 30_000;
/** To close a user's context and its tabs. */
export const CONTEXT_CLOSE_MS = 5000;
/** A Firefox window that takes longer to open or close no longer holds up the others. */
export const WINDOW_TURN_MS = 5000;
/** A frozen page may never close. */
export const TAB_CLOSE_MS = 2000;
/** A page that takes longer to clear is not reused. */
export const PAGE_WIPE_MS = 2000;
/** A long task's trace is large. */
export const TRACE_SAVE_MS = 60_000;
/** A frozen page never gives a screenshot. */
export const SCREENSHOT_MS = 5000;
/** Firefox gives a request's body on demand, and its other messages wait meanwhile. */
export const REQUEST_BODY_MS = 2000;
/** A response's body may never end. */
export const RESPONSE_BODY_MS = 5000;
/** Chromium loses a load that starts while a cancelled one is still arriving, so that one is waited for. */
export const DOCUMENT_LOAD_MS = 3000;
/** A call fails a moment before its tab is known to have closed. */
export const TAB_CLOSE_EVENT_MS = 500;
/** Chromium's net log is nearly always ahead of the response. This is for an overloaded machine. */
export const NET_LOG_WAIT_MS = 1000;
/** Short, because a write's result waits for the log. */
export const NET_LOG_POLL_MS = 5;
/** A log entry whose start is further from a request's start belongs to another request. */
export const NET_LOG_MATCH_MS = 2000;
/** Of two entries that fit about equally, the resent one wins: a false alarm does less harm. */
export const NET_LOG_RESEND_BIAS_MS = 2;
/** The log counts in whole milliseconds. */
export const NET_LOG_ROUNDING_MS = 1;

/** A screenshot this new still shows the page, if no input has come since. On a busy machine, a step's read-back takes this long. */
export const SCREENSHOT_REUSE_MS = 100;

/** How long what the page said of a target stays good. A call to ask again could be as late. */
export const PREPARED_MS = 30;
