// How `request` and `response` wait.

/** The least time between two rounds that ask for the same address. */
export const REQUEST_POLL_MS = 500;
