import { isPasswordName } from '../../core/names/password.js';

/** A password with `/`, `?` or `#` makes the URL invalid, so errors quote it. A port is not a password. */
const UNENCODED_PASSWORD = String.raw`(?![\d*]*[/?#]|\$\{)[^\s@"\]]*`;
const LOGIN = new RegExp(String.raw`[a-z]://([^\s/?#:]*)(?::([^\s/?#]*|${UNENCODED_PASSWORD}))?@`, 'gi');
const PARAMETER = /[?&#]([\w.-]+)=([^\s&#]+)/g;
const KEY_NAME = /(token|api.?key|secret|signature|^key|^sig)$/i;
const SHORTEST_KEY = 12;

/** Undoes percent-encoding, and does not throw on bad input. */
function decoded(part: string): string {
  return new URLSearchParams(`v=${part.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? part;
}

/** The passwords of the URLs in a text, also as Basic auth sends them. A long user name with no password is a key. */
export function urlPasswordsIn(text: string): string[] {
  if (!text.includes('@')) return [];
  return [...text.matchAll(LOGIN)].flatMap(([, user = '', password]) => {
    if (!password) return user.length >= SHORTEST_KEY ? [decoded(user)] : [];
    return [decoded(password), Buffer.from(decoded(`${user}:${password}`)).toString('base64')];
  });
}

/** The values in a URL's query that are named as credentials. */
export function queryKeysIn(address: string): string[] {
  return [...address.matchAll(PARAMETER)].flatMap(([, name = '', value = '']) =>
    isPasswordName(name) || (KEY_NAME.test(name) && value.length >= SHORTEST_KEY) ? decoded(value) : [],
  );
}

export function secretsInUrl(address = ''): string[] {
  return [...urlPasswordsIn(address), ...queryKeysIn(address)];
}
