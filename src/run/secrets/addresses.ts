import { isPasswordName } from '../../core/names/password.js';

/** A password with `/`, `?` or `#` makes the URL invalid, so errors quote it. A port is not a password. */
const UNENCODED_PASSWORD = String.raw`(?![\d*]*[/?#]|\$\{)[^\s@"\]]*`;
const LOGIN = new RegExp(String.raw`[a-z]://([^\s/?#:]*)(?::([^\s/?#]*|${UNENCODED_PASSWORD}))?@`, 'gi');
const PARAMETER = /[?&#]([\w.-]+)=([^\s&#]+)/g;
const KEY_NAME = /(token|api.?key|secret|signature|^key|^sig)$/i;
const SHORTEST_KEY = 12;

/** A part of an address as it was before it was encoded, if it was. */
function decoded(part: string): string {
  return new URLSearchParams(`v=${part.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? part;
}

/** The passwords of the addresses in a text, each also as Basic auth sends it. A long name by itself is a key. */
export function loginsIn(text: string): string[] {
  if (!text.includes('@')) return [];
  return [...text.matchAll(LOGIN)].flatMap(([, user = '', password]) => {
    if (!password) return user.length >= SHORTEST_KEY ? [decoded(user)] : [];
    return [decoded(password), Buffer.from(decoded(`${user}:${password}`)).toString('base64')];
  });
}

/** The values in an address's query that are named as credentials. */
export function keysIn(address: string): string[] {
  return [...address.matchAll(PARAMETER)].flatMap(([, name = '', value = '']) =>
    isPasswordName(name) || (KEY_NAME.test(name) && value.length >= SHORTEST_KEY) ? decoded(value) : [],
  );
}

export function secretsInAddress(address = ''): string[] {
  return [...loginsIn(address), ...keysIn(address)];
}
