// Whether the page is one that a logged-in user sees.

import type { UserBrowser } from '../../browser/context/user-browser.js';
import { retryIfGone } from '../../browser/page/errors.js';
import type { CheckContext } from '../../checks/definition.js';
import { firstError, runChecks } from '../../checks/evaluate.js';
import type { Deadline } from '../../core/deadline.js';
import { isSignInAddress } from '../../core/sign-in.js';
import type { Session } from '../../core/step.js';
import { LOGIN_SETTLE_MS, VALID_ON_LOGIN_PAGE_MS } from '../../core/waits/run.js';

/** What makes this look like a page for someone who is logged out. */
export async function signOfLogout({ tab }: UserBrowser, deadline: Deadline): Promise<string | undefined> {
  const { status, expected } = tab.navigation.loaded;
  if (status === 401 && !expected) return 'the site responded with HTTP 401';
  const asks = await retryIfGone(deadline, () => tab.callAll(deadline, 'asksForPassword'));
  return asks.includes(true) ? 'the page asks for a password' : undefined;
}

/** A site that sends a visitor to its login page may ask for the name first, and for the password later. */
export function wasSentToLogin({ tab }: UserBrowser, asked: string): boolean {
  return isSignInAddress(tab.page.url()) && !isSignInAddress(asked);
}

/** Why the user is not logged in, on the page that `asked` led to. `timeout` is how long `valid` may take. */
export async function whyLoggedOut(
  { valid }: Session,
  asked: string,
  context: CheckContext,
  timeout = Number.POSITIVE_INFINITY,
): Promise<string | undefined> {
  const { browser, deadline } = context;
  await browser.tab.settler.afterAction(deadline);
  await browser.tab.settler.beforeRead(deadline.within(LOGIN_SETTLE_MS));
  const sign =
    (await signOfLogout(browser, deadline)) ??
    (wasSentToLogin(browser, asked) ? 'the site went to its login page' : undefined);
  if (!valid) return sign;
  const error = firstError(
    await runChecks(valid, {
      ...context,
      deadline: deadline.within(sign ? VALID_ON_LOGIN_PAGE_MS : timeout),
    }),
  );
  if (error?.status === 'error') throw error;
  return error?.message.replace(/\.$/, '');
}
