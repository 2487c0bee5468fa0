// Links that would end a crawl's login for every other task.
import { unescape as decoded } from 'node:querystring';
import { unlessGone } from '../../browser/page/errors.js';
import { unlessFrozen } from '../../browser/page/injected-script.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { namesSignOut } from '../../core/sign-in.js';
import { cleanAddress } from './addresses.js';

/** A longer label is the title of a page about signing out. */
const LONGEST_LABEL = 40;

/** Runs in the page. */
const labelled = (links: Element[]) =>
  links.map((link) => ({
    href: (link as HTMLAnchorElement).href,
    labels: [link.textContent, link.ariaLabel, link.getAttribute('title'), link.querySelector('img')?.alt],
  }));

/** Returns a test for clean addresses, which goes by the address and by the labels of the tab's links to it. */
export async function signOutTest(tab: Tab, deadline: Deadline): Promise<(url: string) => boolean> {
  const inFrames = (await tab.frames(deadline)).map((frame) =>
    unlessGone(unlessFrozen(frame.locator('a[href]').evaluateAll(labelled), deadline)),
  );
  const isSignOut = (label?: string | null) => {
    const words = label?.replace(/\s+/g, ' ').trim() ?? '';
    return words.length <= LONGEST_LABEL && namesSignOut(words);
  };
  const links = (await Promise.all(inFrames)).flatMap((found) => found ?? []);
  const named = new Set(
    links.filter(({ labels }) => labels.some(isSignOut)).map(({ href }) => cleanAddress(href)),
  );
  return (url) => named.has(url) || namesSignOut(decoded(url.slice(new URL(url).origin.length)));
}
