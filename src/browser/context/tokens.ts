// Picks out what would let its reader in, from all that a site keeps in the browser.
import { isRecord } from '../../core/json.js';

const TELLING_NAME = /sess|token|auth(?!or)|authoriz|jwt|secret|credential|bearer|[cx]srf|api.?key|sid$/i;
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

function parsed(text: string): unknown {
  try {
    return /^["[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** The tokens in a value that is stored under this name, at any depth of JSON. */
export function tokensIn(name: string, value: unknown): string[] {
  const content = typeof value === 'string' ? parsed(value) : value;
  if (Array.isArray(content)) return content.flatMap((item) => tokensIn(name, item));
  if (isRecord(content)) {
    // Stores wrap a value with its age or version.
    return Object.entries(content).flatMap(([key, item]) => tokensIn(key === 'value' ? name : key, item));
  }
  if (typeof content !== 'string') return [];
  const bare = content.replace(/^Bearer /i, '');
  return JWT.test(bare) || (TELLING_NAME.test(name) && looksLikeToken(bare)) ? [bare] : [];
}

/** A cookie that scripts may not read is taken for a token, whatever it is called. */
export function cookieTokens({
  name,
  value,
  httpOnly,
}: {
  name: string;
  value: string;
  httpOnly: boolean;
}): string[] {
  const decoded = new URLSearchParams(`v=${value.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? value;
  return tokensIn(httpOnly ? 'session' : name, decoded);
}
