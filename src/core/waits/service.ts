// How long the command line, the service and the Playwright Test integration wait.

/** A running `taskrun browser` service responds well within this, even on a busy machine. */
export const DAEMON_STATUS_TIMEOUT_MS = 10_000;
/** That service must load Playwright before it listens, which is slow on a cold disk. */
export const DAEMON_START_TIMEOUT_MS = 60_000;
/** How often a command checks whether another command has finished starting that service. */
export const DAEMON_LOCK_POLL_MS = 100;

/** Long enough for `taskrun doctor` to launch a browser for the first time. */
export const DOCTOR_LAUNCH_TIMEOUT_MS = 30_000;
/** Long enough for a slow model to reply to the one question of `taskrun doctor`. */
export const DOCTOR_MODEL_TIMEOUT_MS = 60_000;

/** npm and npx forward a Ctrl-C that the terminal has already sent, so one press can arrive twice. */
export const DUPLICATE_CTRL_C_MS = 300;
/** Often enough for the console's spinner to move smoothly. */
export const PROGRESS_REDRAW_MS = 100;

/** Added to a Playwright test's timeout for opening and closing, which the task's limit does not cover. */
export const TEST_TIMEOUT_MARGIN_MS = 10_000;

/** The default of `--idle`: long enough for a pause between steps, while forgotten pages still get closed. */
export const DEFAULT_SERVICE_IDLE_MS = 15 * 60_000;
/** How often the service looks for idle pages. Closing one a little late does no harm. */
export const IDLE_PAGE_CHECK_MS = 5000;
/** Longer than clients keep a connection, so that no step is sent on a connection that is closing. */
export const HTTP_KEEP_ALIVE_MS = 120_000;
/** How long a request waits for a run to end. It is less than the time that Dify gives an MCP tool. */
export const DEFAULT_RUN_WAIT_SECONDS = 25;
/** Under a minute, which is a common timeout of HTTP clients and proxies. */
export const MAX_RUN_WAIT_SECONDS = 55;
