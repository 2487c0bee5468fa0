// `[METHOD ]ADDRESS`, as specs name requests.
import { escapeRegex } from '../text.js';

export interface RequestPattern {
  method?: string;
  isWholeUrl: boolean;
  hasQuery: boolean;
  address: RegExp;
}

export interface Addressed {
  method: string;
  url: URL;
}

const WRITTEN = /^(?:([A-Za-z]+)\s+)?((?:\/|\*|(?:https?|wss?):\/\/).*)$/;

/** Undefined if the text is not a pattern. */
export function readPattern(written: string): RequestPattern | undefined {
  const [, method, address] = WRITTEN.exec(written.trim()) ?? [];
  if (!address) return undefined;
  const parts = decoded(address.replace(/^(\w+:\/\/[^/*?]+)(?=$|\?)/, '$1/')).split('*');
  return {
    method: method?.toUpperCase(),
    isWholeUrl: !address.startsWith('/'),
    hasQuery: address.includes('?'),
    address: new RegExp(`^${parts.map(escapeRegex).join('.*')}$`, 's'),
  };
}

export function matchesRequest(pattern: RequestPattern, { method, url }: Addressed): boolean {
  if (pattern.method && pattern.method !== method) return false;
  const address = `${pattern.isWholeUrl ? url.origin : ''}${url.pathname}${pattern.hasQuery ? url.search : ''}`;
  return pattern.address.test(decoded(address));
}

/** People write an address as they read it, or as the browser sends it. */
function decoded(address: string): string {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}
