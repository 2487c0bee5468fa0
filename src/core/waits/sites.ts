/** For the text of an error page that may be about a certificate. Such a page is a few lines long. */
export const ERROR_PAGE_BODY_MS = 1000;
