// How long the recorder waits to see what an input did.

/** How long a page gets to show that an input had an effect, and how often it is looked at. */
export const INPUT_EFFECT_MS = { most: 1000, poll: 80 };
/** Two presses this close together are a double click. */
export const DOUBLE_CLICK_MS = 450;
/** What appears this soon after the pointer came, with no other cause, was opened by hovering. */
export const HOVER_OPENS_MS = 600;
/** How long a changing page is left before its text is read again. */
export const VIEW_DELAY_MS = 150;
/** How long each look at the page may take when a recording ends. */
export const RECORDING_END_MS = 15_000;

/** How long a page that has settled may still take to show what was saved. */
export const LATE_CONTENT_MS = 2000;
