import { unescape as decodePercent } from 'node:querystring';
import { required, text } from '../core/shape.js';
import { clip, quoted } from '../core/text.js';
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

function hasPart(address: URL, part: string): boolean {
  // The address that a login page will return to is not where the browser is.
  const decoded = decodePercent(address.href.replace(/%2F/gi, '%252F'));
  return [address.href, decoded, decoded.replaceAll('+', ' ')].some((form) =>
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
    const { tab } = context.visit;
    const part = wantedText(args.url, context);
    await tab.arrived(context.deadline);
    const address = new URL(tab.page.url());
    const isPath = part.startsWith('/');
    // A page that refused a form has the form's address, which would read as "it went through".
    const trouble = tab.navigation.trouble({ allowRefusal: false });
    return {
      holds: !trouble && (isPath ? isAtPath(address, part) : hasPart(address, part)),
      expected: isPath ? `the path ${clip(part)}` : `an address with ${quoted(part)}`,
      actual: trouble ? `an error page (${trouble.message.replace(/\.$/, '')})` : clip(address.href),
    };
  },
});
