// The waits of `taskrun debug`, and of the messages about a slow step.

/** How often a running step is asked what it waits for. A quicker step is never asked. */
export const WAIT_NOTICE_MS = 1000;
/** A log cannot take a line back, so it tells only of a step that has waited this long. */
export const LONG_WAIT_MS = 5000;
/** How long a page must stay settled before the debugger reports a missing target. */
export const MISSING_TARGET_MS = 700;
/** How often the debugger looks at the spec's files. A change counts once two looks in a row agree. */
export const FILE_POLL_MS = 100;
