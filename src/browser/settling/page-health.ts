// Whether a page is fit to be read, and to show that something is not there.

import type { Deadline } from '../../core/deadline.js';
import { describeRequest, failedRead } from '../../core/requests/messages.js';
import { isSignInAddress, namesSignIn, namesSignOut } from '../../core/sign-in.js';
import { clip, isBlank } from '../../core/text.js';
import { vocabulary } from '../../core/words/index.js';
import type { Tab } from '../tabs/tab.js';

const ERROR_WORDS = new RegExp(`^${vocabulary.pattern('errorPage')}`, 'im');
const SHORT_PAGE = 300;
/** A longer heading is an article about the error. */
const SHORT_HEADING = 40;

/** The error that the page tells of: in its main heading, or anywhere if it says little else. */
export async function errorShown(tab: Tab, deadline: Deadline): Promise<string | undefined> {
  if (tab.navigation.loaded.expected) return undefined;
  const [text, headings] = await Promise.all([
    tab.text(deadline, SHORT_PAGE),
    tab.call(deadline, 'mainHeadings'),
  ]);
  const lines = text.length < SHORT_PAGE ? text.split('\n') : [];
  const heading = headings.find((words) => words.length < SHORT_HEADING && ERROR_WORDS.test(words));
  let shown = heading;
  for (const line of lines) {
    const [words] = shown ? [] : (ERROR_WORDS.exec(line) ?? []);
    // A row whose state is "Not found" is data.
    if (words && !(await tab.call(deadline, 'isOnlyInRecords', words))) shown = text;
  }
  return shown && `an error page ("${clip(shown, 80)}")`;
}

/** Whether the tab shows a sign-in page that the spec has not asked for or spoken of. */
async function isAtSignInUnasked(tab: Tab, text: string, deadline: Deadline): Promise<boolean> {
  const isAboutSignIn = (words: string) =>
    namesSignIn(words) || namesSignOut(words) || vocabulary.has('passwordTopic', words);
  if ([...tab.askedFor].some(isAboutSignIn)) return false;
  if (isSignInAddress(tab.page.url())) return true;
  if (!(await tab.call(deadline, 'asksForPassword'))) return false;
  const headings = await tab.call(deadline, 'mainHeadings');
  return (
    tab.navigation.loaded.wasRedirected ||
    [...headings, text.length < SHORT_PAGE ? text : ''].some(namesSignIn)
  );
}

/** Fails unless the page has got its own data and scripts, or gets them on trying again. */
export async function requireContent(tab: Tab, deadline: Deadline): Promise<void> {
  const failed = await tab.requests.failedRead('reading', deadline);
  if (failed) throw failedRead(failed);
}

/** Why the absence of something from this page would prove nothing. */
export async function whyUnreliable(tab: Tab, deadline: Deadline): Promise<string | undefined> {
  const errorPage = tab.navigation.errorPage({ allowRefusal: true });
  if (errorPage) return `an error page (${errorPage.message.replace(/\.$/, '')})`;
  const text = await tab.text(deadline, SHORT_PAGE);
  if (isBlank(text)) return 'a blank page';
  const missing = await tab.requests.failedRead('absence', deadline.within(0));
  if (missing) return `a page that did not get its content (${describeRequest(missing)})`;
  if (await isAtSignInUnasked(tab, text, deadline)) return 'a sign-in page that the task did not ask for';
  return errorShown(tab, deadline);
}
