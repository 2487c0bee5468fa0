// How long things may take around a streamed answer.

/** A page may draw a broken answer once more, this long after it has shown the error. */
export const REDRAW_AFTER_ERROR_MS = 1000;
