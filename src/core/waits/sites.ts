/** For the text of an error page that may be about a certificate. Such a page is a few lines long. */
export const ERROR_PAGE_BODY_MS = 1000;

/** For a screenshot that is compared. It first waits for fonts, and for its element to stop moving. */
export const STILL_SCREENSHOT_MS = 10_000;

/** Between two screenshots that must be alike. A script that draws step by step has moved on by then. */
export const STILL_INTERVAL_MS = 100;
