// Finds errors inside responses that have a success status. The script in the page uses this too.
import { isRecord, type Json, parseJson } from '../json.js';

/** Such a response is streamed, and may never end. */
export const STREAM_TYPE = /event-stream|stream\+|ndjson|jsonl|json-seq|connect\+|grpc/i;

/** Whether the body is not a stream, and so can be judged only when it is complete. */
export function isUnstreamed(type: string, hasLength: boolean): boolean {
  return !STREAM_TYPE.test(type) && (type.includes('json') || hasLength);
}

/** Avoids parsing most responses. */
const MAY_HOLD_ERROR = /"errors?"\s*:|"(?:success|ok)"\s*:\s*false/;
const GRAPHQL_KEYS = ['data', 'errors', 'extensions'];

/**
 * Whether a response holds an error by a known convention: GraphQL's, JSON-RPC's, or a top-level `success`
 * or `ok` that is false. For a plain GET, a bare list of errors may be the very data that was asked for.
 */
export function hasErrorInBody(body: string, isPlainGet: boolean): boolean {
  if (!MAY_HOLD_ERROR.test(body)) return false;
  const answer = parseJson(body);
  const isError = (each: Json | undefined) => {
    if (!isRecord(each)) return false;
    const isGraphql =
      Object.keys(each).every((key) => GRAPHQL_KEYS.includes(key)) && (!isPlainGet || 'data' in each);
    if (isGraphql) return Array.isArray(each.errors) && each.errors.length > 0;
    return ('jsonrpc' in each || ('id' in each && 'result' in each)) && !!each.error;
  };
  if (Array.isArray(answer)) return !isPlainGet && answer.some(isError);
  return isError(answer) || (isRecord(answer) && (answer.success === false || answer.ok === false));
}
