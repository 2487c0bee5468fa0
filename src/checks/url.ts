import { unescape as decodePercent } from 'node:querystring';
import { errorShown } from '../browser/settling/page-health.js';
import { required, text } from '../core/shape.js';
import { clip, quoted } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import { defineCheck } from './definition.js';
import { wantedText } from './see.js';

const pathKey = ({ pathname }: URL) => decodePercent(pathname).replace(/\/$/, '');

/** The whole path is the same, and so is each parameter and the fragment that `wanted` names. */
function isAtPath(address: URL, path: string): boolean {
  const wanted = new URL(`http://any${path}`);
  return (
    pathKey(address) === pathKey(wanted) &&
    [...wanted.searchParams].every(([name, value]) => address.searchParams.getAll(name).includes(value)) &&
    (wanted.hash === '' || wanted.hash === address.hash)
  );
}

/** A parameter whose value is an address, such as the one that a login page will return to. */
const CARRIED_ADDRESS = /([?&][^=&#]+=)(?:\/|%2F|https?(?::|%3A))[^&#]*/gi;

function hasPart(address: URL, part: string): boolean {
  // That is not where the browser is, so it counts only for a part that names the parameter.
  const href = part.includes('=') ? address.href : address.href.replace(CARRIED_ADDRESS, '$1');
  const decoded = decodePercent(href);
  return [href, decoded, decoded.replaceAll('+', ' ')].some((form) =>
    form
      .split(part)
      .slice(1)
      .some((after) => !(/\d$/.test(part) && /^\d/.test(after))),
  );
}

export const url = defineCheck({
  key: 'url',
  example: 'url: /orders',
  fields: { url: required(text, 'The address has this part. With a leading `/` it is the whole path.') },
  reads: 'page',
  label: (args) => `url ${args.url}`,
  async observe(args, context) {
    const { tab } = context.browser;
    const part = wantedText(args.url, context);
    await tab.waitForNavigation(context.deadline);
    const address = new URL(tab.page.url());
    const isPath = part.startsWith('/');
    // A page that refused a form has the form's address, which would read as "it went through".
    const error = tab.navigation.errorPage({ allowRefusal: false });
    const isThere = isPath ? isAtPath(address, part) : hasPart(address, part);
    const isUnexpected = isThere && !vocabulary.has('errorAddress', part);
    const errorPage = error
      ? `an error page (${error.message.replace(/\.$/, '')})`
      : isUnexpected && (await errorShown(tab, context.deadline));
    return {
      holds: isThere && !errorPage,
      expected: isPath ? `the path ${clip(part)}` : `an address with ${quoted(part)}`,
      actual: errorPage || clip(address.href),
    };
  },
});
