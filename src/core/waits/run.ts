// How long a run, its server, its logins and its queue wait.

/** How long a killed server's processes get between SIGTERM and SIGKILL. */
export const SERVER_STOP_MS = 3000;
/** Short, because the run waits while its server starts or stops. */
export const SERVER_POLL_MS = 50;
/** A server that is already running may be slow with its first response. */
export const SERVER_REUSE_PROBE_MS = 5000;
/** After an interrupt, reports are written by then: half of what `docker stop` allows. */
export const INTERIM_REPORTS_MS = 5000;
/** Saving a lock file after every task would slow a large batch. */
export const LOCK_SAVE_INTERVAL_MS = 2000;
/** With `rate`, a task opens its page this early, so that it can start on time. */
export const RATE_HEAD_START_MS = 1000;
/** A longer Retry-After stops the spec, because nobody expects a run to wait that long. */
export const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** How often the owner of a run folder shows that it is alive. */
export const OWNER_HEARTBEAT_MS = 5000;
/** An owner on another machine is dead after six missed heartbeats. */
export const OWNER_TIMEOUT_MS = 30_000;
/** How often an owner file is read again while it may be half written. */
export const OWNER_POLL_MS = 200;

/** A person may need to find a password or a second factor. */
export const MANUAL_LOGIN_MS = 30 * 60_000;
/** Often enough that the window closes soon after the person has logged in. */
export const MANUAL_LOGIN_POLL_MS = 500;
/** A rejected login is not tried again for this long: a try for each row would lock the account. */
export const LOGIN_COOLDOWN_MS = 15 * 60_000;
/** For the page to settle before the login is checked. A busy page must not use up the step's time. */
export const LOGIN_SETTLE_MS = 3000;
/** For `valid` on a page that already looks like a login page, where it is unlikely to pass. */
export const VALID_ON_LOGIN_PAGE_MS = 1000;
/** For `valid` when giving up only costs a new login. */
export const VALID_BEFORE_RENEWAL_MS = 3000;

/** A wrong Redis address should fail soon. */
export const REDIS_CONNECT_MS = 10_000;
export const REDIS_RECONNECT_MS = 1000;
/** How long one read waits for messages. */
export const REDIS_BLOCK_MS = 5000;
/** Longer than a read blocks, so only a dead connection is this silent. */
export const REDIS_SOCKET_MS = 12_000;
/** Redis expires the keys by itself, so closing need not wait long. */
export const REDIS_CLOSE_MS = 500;
/** One second, because the two timeouts below are counted in heartbeats. */
export const REDIS_HEARTBEAT_MS = 1000;
/** With a silent Redis, the run must end within 30 seconds. */
export const REDIS_TIMEOUT_S = 20;
/** The same after an interrupt: `docker stop` allows ten seconds in all. */
export const REDIS_TIMEOUT_ON_STOP_S = 3;

/** How often a run and a worker check that the other is still there. */
export const QUEUE_POLL_MS = 1000;
/** How long a heartbeat shows that a run or worker is alive. A busy process may miss several. */
export const QUEUE_ALIVE_MS = 8000;
/** Extra time for heartbeats to come back after Redis restarts. */
export const QUEUE_ALIVE_GRACE_MS = 3000;
/** Replaces both after an interrupt, when there is no time to wait for a worker. */
export const QUEUE_ALIVE_ON_STOP_MS = 3000;
/** Messages to a dead process must not stay in Redis for ever. */
export const QUEUE_MESSAGE_TTL_MS = 600_000;
/** How long a worker waits for the run's reply before it gives the task up. */
export const QUEUE_REPLY_MS = 60_000;
/** Shorter than BullMQ's defaults, so that a dead worker's job is freed soon. */
export const QUEUE_JOB_LOCK_MS = 10_000;
export const QUEUE_STALLED_CHECK_MS = 5000;
/** Added to the limits of a task and its cleanup: for a login, a browser's start and sending files back. */
export const QUEUE_TASK_EXTRA_MS = 600_000;
/** Workers may start later than the run, so it warns long before it fails. */
export const NO_WORKER_WARNING_MS = 10_000;
export const NO_WORKER_TIMEOUT_MS = 600_000;
