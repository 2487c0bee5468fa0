// How long taskrun waits for a page to finish what an action started.

/** How long an action's work may hold up the next action. */
export const AFTER_ACTION_MS = 3000;
/** How long an earlier action's timers, and its requests to other sites, may hold up a read. */
export const EARLIER_WORK_MS = 6000;
/** The longest timers that count. Toasts usually leave after 2s, and must still be there to be checked. */
export const SETTLE_TIMER_MS = { action: 1000, read: 1500 };
/** How long a socket must be silent for its reply to count as complete. */
export const SOCKET_QUIET_MS = { action: 60, read: 600 };
/** An input may be the cause of a message sent this much later. Typing is often debounced. */
export const SOCKET_AFTER_INPUT_MS = 2000;
/** The wait for a reply that may never come: after connecting, and after a message that no input caused. */
export const SOCKET_OPTIONAL_REPLY_MS = { connecting: 1500, unprompted: 5000 };
/** A socket that sends for longer is a live feed, and no longer replying. */
export const SOCKET_LONGEST_REPLY_MS = 3000;
/** Another site's socket, such as a support chat's, may never reply. */
export const THIRD_PARTY_SOCKET_MS = 1000;
/** A worker's timers cannot be seen, so it gets this long to try again. */
export const WORKER_RETRY_MS = 2000;
/** How long a service worker that has responded to a write itself may take to send it on. */
export const SERVICE_WORKER_RELAY_MS = 2000;
/** How long a service worker gets to send what a timer gave it. */
export const SERVICE_WORKER_SEND_MS = 200;
/** A page that cancels a request sooner no longer needs it. A later cancel is the page's own timeout. */
export const ABANDONED_READ_MS = 900;
