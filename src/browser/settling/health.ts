// Whether a page is fit to show that something is not there.
import type { Deadline } from '../../core/deadline.js';
import { clip, isBlank } from '../../core/text.js';
import type { Tab } from '../tab.js';

/** What servers, frameworks and bot walls put on a page that failed, though its status may be 200. */
const ERROR_WORDS =
  /^(?:(?:http |error )*[45]\d\d\b.{0,4}(?:error|(?:page )?not found|forbidden|unauthori[sz]ed|bad|internal|service|gateway|too many)|(?:internal )?server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out|(?:page )?not found|application error|(?:oops\W+|sorry\W+)?(?:something went wrong|an (?:unexpected )?error (?:has )?occurred)|too many requests|(?:down for|under) maintenance|checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human|服务器(?:内部)?错误|页面不存在|系统繁忙)/im;
const SHORT_PAGE = 300;
/** A longer heading is an article about the error. */
const SHORT_HEADING = 40;

/** The error that the page tells of: in its main heading, or anywhere if it says little else. */
export async function errorShown(tab: Tab, deadline: Deadline): Promise<string | undefined> {
  if (tab.navigation.arrival.expected) return undefined;
  const [text, headings] = await Promise.all([tab.text(deadline), tab.call(deadline, 'mainHeadings')]);
  const told = [
    ...headings.filter(({ length }) => length < SHORT_HEADING),
    ...(text.length < SHORT_PAGE ? [text] : []),
  ].find((words) => ERROR_WORDS.test(words));
  return told && `an error page ("${clip(told, 80)}")`;
}

/** Why something's not being on this page would prove nothing. */
export async function doubtAbout(tab: Tab, deadline: Deadline): Promise<string | undefined> {
  const trouble = tab.navigation.trouble({ allowRefusal: true });
  if (trouble) return `an error page (${trouble.message.replace(/\.$/, '')})`;
  if (isBlank(await tab.text(deadline))) return 'a blank page';
  const missing = tab.settler.failedLoad;
  return missing ? `a page that did not get its content (${missing})` : errorShown(tab, deadline);
}
