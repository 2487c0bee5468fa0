// How long the page script follows a field that has lost the focus.

/** The longest timer that may still take the text out of it, and the limit for all that it sets off. */
export const LEFT_FIELD_MS = { timer: 1000, all: 3000 };
/** A person holds a button down for longer, so a timer this short has run before their click. */
export const BUTTON_DOWN_MS = 20;
