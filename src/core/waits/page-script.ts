// How long the script inside each page waits, and which of the page's timers it counts.

/** How long a page counts as busy after it starts to navigate away. */
export const PAGE_LEAVING_MS = 1000;
/** A tab in the background may never draw its next frame. */
export const ANIMATION_FRAME_TIMEOUT_MS = 100;
/** How far a frame's own time may lie behind the clock, on a busy machine. */
export const FRAME_LAG_MS = 250;
/** How long a write's response is kept from the page, so that its body can be read first. */
export const HOLD_RESPONSE_MS = 250;
/** A page that closes a stream this soon after a message is reacting to that message. */
export const STREAM_HANG_UP_MS = 1000;
/** A socket's messages count as the ticks of a loop with this interval. */
export const SOCKET_TICK_MS = 250;
/** A loop this fast may be feeding the page bit by bit, so its next tick is waited for. */
export const FAST_TICK_MS = 300;
/** Added to the wait for that tick, so that it has surely run. */
export const TICK_MARGIN_MS = 30;
/** A loop has stopped when it has not ticked for two intervals and this long. */
export const TICK_LATENESS_MS = 50;
/** A shorter timer only lets other work go first, or draws an animation. */
export const SHORTEST_DELAY_MS = 100;
/** A longer timer is more likely to sign an idle user out than to delay a write. */
export const FAST_FORWARD_LIMIT_MS = 60_000;
/** How long a read that one timer started holds up the next timer. Node itself waits for writes. */
export const FAST_FORWARD_READ_MS = 3000;
/** How long a worker that does not reply gets to send what it was given. */
export const WEB_WORKER_SEND_MS = 1500;
/** A page that reacts to a refused write sets its timer within this time. */
export const REFUSAL_REACTION_MS = 250;
/** How far off a page's retry is still waited for: one set after the refusal, and a loop's next turn. */
export const PAGE_RETRY_MS = { reaction: 10_000, loop: 5000 };
/** How often the messages on a page are read while any is followed. */
export const NOTICE_POLL_MS = 100;
/** How long a message may take to fade in, and how long it is followed. */
export const NOTICE_LIFE_MS = { fading: 600, shown: 30_000 };
/** How long after a response a page may take a message back. */
export const NOTICE_WITHDRAWAL_MS = 200;
/** A message that appears this close to another's removal has replaced it. */
export const NOTICE_REPLACEMENT_MS = 250;
/** A guard against a key or click that misses its target must end: a person may take over. */
export const INPUT_GUARD_MS = 10_000;

/** The longest animation's timer that is run early. A longer one may be a rate limit that the site enforces. */
export const SKIPPED_TIMER_MS = 600;
/** A timer ends an animation if it was set this near to its start, and is at most `margin` longer. */
export const ANIMATION_TIMER_MS = { apart: 150, margin: 50 };

/** A page whose tasks post further tasks for longer than this never stops. */
export const MESSAGE_TASKS_MS = 3000;
