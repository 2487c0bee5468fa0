// How long the parts of a step wait, inside the step's own timeout or just after it.

/** The pause between the first checks of a condition. */
export const FIRST_POLL_MS = 30;
/** The most that is added to that pause when the condition is slow to come. */
export const POLL_BACKOFF_MS = 220;
/** An action that starts as the time runs out still gets this long. */
export const MIN_ACTION_MS = 2000;
/** The same for a call to the page script, so that a busy machine is not taken for a frozen page. */
export const MIN_PAGE_CALL_MS = 4000;
/** The same for the result of a download or of a spec's own script. */
export const MIN_RESULT_MS = 1000;
/** How long a step that was stopped between its rounds gets to clean up. */
export const STEP_CLEANUP_MS = 2000;
/** How often `failIf` is checked while a step runs. */
export const FAIL_IF_POLL_MS = 200;
/** A spec's regular expression may backtrack without end. */
export const REGEX_TIMEOUT_MS = 1000;
/** A spec's JSONata expression may loop without end. */
export const EXPRESSION_TIMEOUT_MS = 5000;
/** How often popups are looked for while a step runs. */
export const POPUP_POLL_MS = 250;
/** How long an overlay that is fading in or out is waited for before the step goes ahead. */
export const POPUP_FADE_MS = 1500;
/** For one click on a popup, and again for the popup to go. */
export const POPUP_CLOSE_MS = 5000;
/** For a calendar to show another month. */
export const CALENDAR_TURN_MS = 2000;
/** For a slider to move after a key press. */
export const SLIDER_MOVE_MS = 500;
/** A one-time code must stay valid long enough to be typed and sent. */
export const MIN_TOTP_LIFE_MS = 5000;
/** For the page to react in the middle of a drag. */
export const DRAG_SETTLE_MS = 1000;
/** A file chooser opens during the click that asks for it, or soon after the work that the click starts. */
export const FILE_CHOOSER_MS = 1500;
/** How long a list must stay the same to count as loaded. Rows that a socket pushes take longer. */
export const LIST_STABLE_MS = { usual: 400, socket: 3000 };
/** The longest timers that may bring rows: loops, those from before the list was read, and its own. */
export const LIST_TIMER_MS = { loop: 1000, earlier: 3000, own: 10_000 };
/** How long streamed text must stay the same to count as complete. */
export const STREAM_STABLE_MS = 500;
/** The longest timers that may be typing text out: as a rule, and when more text is likely. */
export const TYPEWRITER_TIMER_MS = { usual: 1500, patient: 10_000 };
/** How long silence may be only a stall: while the request is open, or `until` was never seen to change. */
export const STREAM_STALL_MS = 10_000;
/** A large response also comes in chunks, but within this time. A stream takes longer. */
export const SINGLE_RESPONSE_MS = 100;
