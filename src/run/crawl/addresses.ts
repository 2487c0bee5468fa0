// When two addresses are the same page.
import { unescape as decoded } from 'node:querystring';
import { withoutWww } from '../../core/hosts.js';

const MAX_LENGTH = 2000;
const MAX_SAME_SEGMENTS = 5;

const TRACKING = /^(utm_\w+|gclid|gbraid|wbraid|dclid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_gl|_ga)(=|$)/i;
/** Only endings that no page has. `/wiki/Node.js` is a page, so for other endings the response decides. */
const FILE_ENDING =
  /\.(pdf|epub|zip|t?gz|bz2|xz|zst|tar|7z|rar|exe|msi|dmg|deb|rpm|apk|iso|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|wav|woff2?|docx?|xlsx?|pptx?)$/i;

export const ENDLESS = `over ${MAX_LENGTH} characters, or one folder name over ${MAX_SAME_SEGMENTS} times`;

const parametersOf = ({ search }: URL) => search.slice(1).split('&').filter(Boolean);
const nameOf = (parameter: string) => parameter.replace(/=.*/s, '');

/** The address as it is opened and reported. Undefined if it is not on the web. */
export function cleanAddress(written: string): string | undefined {
  if (!/^https?:/i.test(written) || !URL.canParse(written)) return undefined;
  const url = new URL(written);
  const query = parametersOf(url).filter((parameter) => !TRACKING.test(parameter));
  // In a single-page application, `#/orders` is a page of its own, and `#/orders#total` a place on it.
  const route = /^#(!\/?[^/]|\/.)/.test(url.hash) ? url.hash.replace(/(?<=.)#.*/, '') : '';
  return `${url.origin}${url.pathname}${query.length > 0 ? `?${query.join('&')}` : ''}${route}`;
}

function spelt(address: string, path: (path: string) => string, decode: (text: string) => string): string {
  const url = new URL(address);
  // The order of one name's values may mean something, so the sort is stable.
  const query = parametersOf(url)
    .map(decode)
    .sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  return `${path(decode(url.pathname))}?${query.join('&')}`;
}

function withPlainEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (code) => {
    const character = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : code.toUpperCase();
  });
}

/** Equal for clean addresses that are the same page on any site. */
export function pageKey(address: string): string {
  const { origin, hash } = new URL(address);
  return `${origin}${spelt(address, (path) => path, withPlainEscapes)}${withPlainEscapes(hash)}`;
}

/** Equal for addresses that are the same page on most sites. What the pages show has to confirm it. */
export function twinKey(address: string): string {
  const { host, hash } = new URL(address);
  const folder = (path: string) => path.replace(/\/(index|default)\.\w+$/i, '').replace(/\/+$/, '');
  const rest = spelt(address, folder, (text) => decoded(text.replaceAll('+', ' ')));
  return `${withoutWww(host)}${rest}${folder(hash.replace(/\?.*/, ''))}`;
}

export function namesFile(address: string): boolean {
  return FILE_ENDING.test(new URL(address).pathname);
}

/** A relative link on a page that is served for every path makes a longer address each time. */
export function isEndless(address: string): boolean {
  if (address.length > MAX_LENGTH) return true;
  const segments = new URL(address).pathname.split('/');
  return segments.some((one) => segments.filter((other) => other === one).length > MAX_SAME_SEGMENTS);
}
