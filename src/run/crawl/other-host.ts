import type { Crawl } from '../../core/crawl.js';
import type { Session } from '../../core/step.js';
import type { StepContext } from '../../steps/context.js';
import { whyLoggedOut } from '../logins/validity.js';
import { cleanAddress } from './addresses.js';
import { Bounds } from './bounds.js';
import { startOf } from './start.js';

/** The address outside the crawl's hosts at which the request for `asked` has ended, unless it is a login page. */
export async function otherHostReached(
  crawl: Crawl,
  session: Session,
  asked: string,
  step: StepContext,
): Promise<string | undefined> {
  const { spec, scope, browser } = step;
  const match = crawl.match.map((pattern) => scope.text(pattern));
  const bounds = new Bounds(startOf(crawl, spec, scope), match);
  const { navigation } = browser.tab;
  const outside = () => {
    const url = cleanAddress(navigation.loaded.url);
    return url && !bounds.hasHost(url) ? url : undefined;
  };
  if (navigation.loaded.failure) return outside();
  if (navigation.errorPage({ allowRefusal: false }) && !outside()) return undefined;
  // This lets the page settle: a single sign-on may pass through another host, and come back by a script.
  const sign = await whyLoggedOut({ ...session, valid: undefined }, asked, step);
  step.clock.restart();
  return sign ? undefined : outside();
}
