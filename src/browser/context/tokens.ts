// Finds the access tokens among the values that a site stores in the browser.

import type { Cookie } from 'playwright';
import { isRecord, parseJson } from '../../core/json.js';

const TOKEN_NAME = /sess|token|auth(?!or)|authoriz|jwt|secret|credential|bearer|[cx]srf|api.?key|sid$/i;
const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;
const SHORTEST_TOKEN = 12;

/** An address, a date, a name or an e-mail address is not one. */
function looksLikeToken(value: string): boolean {
  return (
    value.length >= SHORTEST_TOKEN &&
    /^[^\s@]+$/.test(value) &&
    !/^(\w+:\/\/|\/\w+\/|\d{4}-\d\d-\d\d|[\d.]{1,15}$|[A-Za-z][a-z]*([_.-][a-z]+)*$)/.test(value)
  );
}

/** The tokens in a value that is stored under this name, at any depth of JSON. */
export function tokensIn(name: string, value: unknown): string[] {
  const content = typeof value === 'string' && /^["[{]/.test(value) ? (parseJson(value) ?? value) : value;
  if (Array.isArray(content)) return content.flatMap((item) => tokensIn(name, item));
  if (isRecord(content)) {
    // Stores wrap a value with its age or version.
    return Object.entries(content).flatMap(([key, item]) => tokensIn(key === 'value' ? name : key, item));
  }
  if (typeof content !== 'string') return [];
  const bare = content.replace(/^Bearer /i, '');
  return JWT.test(bare) || (TOKEN_NAME.test(name) && looksLikeToken(bare)) ? [bare] : [];
}

/** A cookie that scripts may not read is taken for a token, whatever it is called. */
export function cookieTokens({ name, value, httpOnly }: Cookie): string[] {
  const decoded = new URLSearchParams(`v=${value.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? value;
  return tokensIn(httpOnly ? 'session' : name, decoded);
}
