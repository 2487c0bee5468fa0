// What a request asks for: whether it reads or writes, and whether two ask for the same.

import { isRecord, type Json, parseJson } from '../json.js';
import { DAY_MS } from '../values/duration.js';
import type { LoggedRequest } from './log.js';

const WRITE_METHODS = ['POST', 'PUT', 'PATCH', 'DELETE'];
/** Fields that prove who sends a form. A retry may bring new ones. */
const TOKEN_FIELD = /csrf|xsrf|^_token$|^authenticity_token$|^(access_?)?token$/i;

type RequestLine = Pick<LoggedRequest, 'method' | 'url' | 'sent'>;

type Sent = Pick<LoggedRequest, 'method' | 'sent' | 'sentType'>;

export function isWrite(request: Sent): boolean {
  return WRITE_METHODS.includes(request.method) && !isGraphqlQuery(request);
}

export function isPlainGet({ method, url }: RequestLine): boolean {
  const isGraphql =
    url.searchParams.has('extensions') || graphqlKinds(url.searchParams.get('query')).length > 0;
  return method === 'GET' && !isGraphql;
}

function isGraphqlQuery({ method, sent = '', sentType = '' }: Sent): boolean {
  if (method !== 'POST' || !(sent.includes('"query"') || sentType.includes('graphql'))) return false;
  const asked = [parseJson(sent) ?? { query: sent }].flat();
  return asked.every((each) => {
    const kinds = isRecord(each) ? graphqlKinds(each.query, each.operationName) : [];
    return kinds.length > 0 && !kinds.includes('mutation');
  });
}

/** The kinds of the operations that a GraphQL document would run. None if it is no such document. */
function graphqlKinds(document: Json | undefined, name?: Json): string[] {
  if (typeof document !== 'string') return [];
  const bare = document.replace(/""".*?"""|"(?:[^"\\\n]|\\.)*"|#[^\n]*/gs, '');
  if (!/^\s*(?:\{\s*[A-Za-z_.]|(?:query|mutation|subscription|fragment)\b[^{]*\{)/.test(bare)) return [];
  const heads = [''];
  let depth = 0;
  for (const [token] of bare.matchAll(/[{}()]|[^{}()]+/g)) {
    if (token === '{' || token === '(') depth++;
    else if (token === '}' || token === ')') depth--;
    else if (depth === 0) heads[heads.length - 1] += ` ${token}`;
    if (token === '}' && depth === 0) heads.push('');
  }
  const operations = heads.slice(0, -1).map((head) => head.match(/\w+/g) ?? ['query']);
  const named = operations.filter(([kind, own]) => kind !== 'fragment' && own !== undefined && own === name);
  return (named.length > 0 ? named : operations).flatMap(([kind = '']) => (kind === 'fragment' ? [] : kind));
}

/** Its method and address, less what only keeps it out of caches. */
export function targetOf({ method, url, startedAt }: LoggedRequest): string {
  const asked = [...url.searchParams].filter(
    ([name, value]) => !isNow(value || name, startedAt) && !/^0\.\d{10,}$/.test(value || name),
  );
  return `${method} ${url.origin}${url.pathname}?${new URLSearchParams(asked)}`;
}

/** Whether one could be a retry of the other. A body that cannot be seen is like no other. */
export function isSameOperation(one: LoggedRequest, other: LoggedRequest): boolean {
  if (one.method !== other.method || one.url.pathname !== other.url.pathname) return false;
  if (one.sent === undefined || other.sent === undefined || targetOf(one) !== targetOf(other)) return false;
  return one.sent === other.sent || contentOf(one) === contentOf(other);
}

/** Its body, less what differs from one try to the next. */
function contentOf({ sent = '', sentType = '', startedAt }: LoggedRequest): string {
  if (sentType.includes('urlencoded'))
    return String(
      new URLSearchParams([...new URLSearchParams(sent)].filter(([name]) => !TOKEN_FIELD.test(name))),
    );
  const body = parseJson(sent);
  if (body === undefined) return sent;
  const stableFields = (each: Json) => {
    if (!isRecord(each)) return each;
    // A query that the server did not know by its hash is sent again in full.
    const isHashed = isRecord(each.extensions) && 'persistedQuery' in each.extensions;
    return Object.entries(each).filter(
      ([key, value]) =>
        !TOKEN_FIELD.test(key) &&
        !isNow(String(value), startedAt) &&
        !(key === 'id' && 'jsonrpc' in each) &&
        !(key === 'query' && isHashed),
    );
  };
  return JSON.stringify([body].flat().map(stableFields));
}

function isNow(value: string, now: number): boolean {
  // A time in seconds is more often the very thing asked for, unless it is this second.
  if (/^\d{10}$/.test(value)) return Math.abs(Number(value) * 1000 - now) < 2000;
  if (/^\d{4}-\d\d-\d\dT[\d:]+\.\d+Z$/.test(value)) return Math.abs(Date.parse(value) - now) < 2000;
  return /^\d{13}$/.test(value) && Math.abs(Number(value) - now) < DAY_MS;
}
