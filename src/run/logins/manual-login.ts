import type { UserBrowser } from '../../browser/context/user-browser.js';
import type { CheckContext } from '../../checks/definition.js';
import { firstError, runChecks } from '../../checks/evaluate.js';
import { TaskError } from '../../core/errors.js';
import type { Session } from '../../core/step.js';
import { MANUAL_LOGIN_POLL_MS } from '../../core/waits/run.js';
import { signOfLogout } from './validity.js';

/** Tells a person what to do, and resolves if they say that it is done. `signal` withdraws the question. */
export type AskPerson = (request: string, signal: AbortSignal) => Promise<void>;

/** A person can go on from a refusal, which may be a login page, but not from one that only a setting mends. */
export function requireOpen({ tab: { navigation }, owner }: UserBrowser): void {
  const { failure, advice } = navigation.loaded;
  // Their own browser asks them for a password or a certificate.
  const error = (failure || (advice && owner !== 'person')) && navigation.errorPage({ allowRefusal: false });
  if (error) throw error;
}

/** Opens the page, and waits until `valid` holds, the person says so, or they close the window. */
export async function logInByHand(
  url: string,
  { valid }: Session,
  context: CheckContext,
  ask: AskPerson,
): Promise<void> {
  const { browser, deadline } = context;
  const { tab } = browser;
  const { page } = tab;
  await tab.navigate(deadline, (options) => page.goto(url, options));
  requireOpen(browser);
  // `notSee` alone proves nothing, because it also passes half-way through a login.
  const signs = valid?.some(({ kind }) => kind !== 'notSee') ? valid : undefined;
  const looksDone = async () => {
    if (!signs || new URL(page.url()).origin !== new URL(url).origin) return false;
    const once = { ...context, deadline: deadline.within(0) };
    return !(await signOfLogout(browser, once.deadline)) && !firstError(await runChecks(signs, once));
  };

  const asking = new AbortController();
  let isDone = false;
  const ending = signs ? 'It closes once you are in.' : 'Then press Enter here, or close the window.';
  ask(`Log in at ${url} in the browser window. ${ending}`, asking.signal).then(
    () => (isDone = true),
    () => {},
  );
  try {
    // A check may fail while the page is changing. The next one comes soon.
    while (!isDone && !page.isClosed() && !(await looksDone().catch(() => false)))
      await deadline.sleep(MANUAL_LOGIN_POLL_MS);
  } finally {
    asking.abort();
  }
  if (!browser.context.browser()?.isConnected())
    throw new TaskError(
      'LOGIN_FAILED',
      'The browser was quit before the login could be saved. Close only its window.',
    );
  if (page.isClosed()) await browser.reopen();
}
