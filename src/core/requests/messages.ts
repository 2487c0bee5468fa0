// How messages and reports speak of requests.
import { createRequire } from 'node:module';
import { TaskError } from '../errors.js';
import { hostOf } from '../hosts.js';
import { isRecord, type Json, parseJson } from '../json.js';
import type { RequestResult } from '../results.js';
import { clip, isBlank, quoted } from '../text.js';
import type { ExpectedStatus, LoggedRequest, RequestLogView } from './log.js';
import { ownRequests } from './own-requests.js';
import { isWrite } from './read-or-write.js';
import { isPending, lastHop, refusalOf } from './request-outcome.js';

/** A longer value in a query may be a token that taskrun has not been told of. */
const LONGEST_VALUE = 19;
const MOST_DESCRIBED = 8;

function pathOf({ url, pageUrl }: LoggedRequest): string {
  return `${url.host === hostOf(pageUrl) ? '' : url.origin}${url.pathname}`;
}

function addressOf(request: LoggedRequest): string {
  const query = request.url.search.replace(/=([^&]*)/g, (whole, value) =>
    value.length > LONGEST_VALUE ? '=…' : whole,
  );
  return clip(pathOf(request) + query, 200);
}

export function nameOf(request: LoggedRequest): string {
  return `${request.kind === 'socket' ? 'The socket' : request.method} ${addressOf(request)}`;
}

/** The line that leaves requests like this one out. */
export function ignoreLine(request: LoggedRequest): string {
  const path = pathOf(request).replace(/(?<=\/)(?:\d+|(?=[^/]*\d)[\w-]{16,})(?=\/|$)/g, '*');
  const pattern = request.kind === 'socket' ? path : `${request.method} ${path}`;
  return `ignoreRequests: [${/[[\]{},#]/.test(pattern) ? JSON.stringify(pattern) : pattern}]`;
}

const responseBody = ({ answer, relayOf }: LoggedRequest) => answer || relayOf?.answer;

/** Finishes a sentence that begins with the request's name. */
function describeOutcome(request: LoggedRequest, answer = ''): string {
  const words = serverMessage(answer);
  const said = isBlank(words) ? '' : `: ${quoted(words, 300)}`;
  switch (refusalOf(request)) {
    case 'status':
      return `was refused with HTTP ${request.status}${said}`;
    case 'error inside':
      return `was refused inside an HTTP ${request.status}${said}`;
    case 'sign-in':
      return `was redirected (HTTP ${request.status}) to the sign-in page ${clip(pathOf(lastHop(request)))}`;
    case 'network':
      return `failed on the network (${request.failure})`;
    case 'resent':
      return 'lost its connection before the site had answered, and the browser sent it again';
    case 'given up':
      return 'was given up by the page before the site had answered';
    default:
      if (request.failure) return `broke off (${request.failure})`;
      return isPending(request) ? 'has not been answered' : `was answered with HTTP ${request.status}`;
  }
}

export function describeRequest(request: LoggedRequest): string {
  return `${nameOf(request)} ${describeOutcome(request, responseBody(request))}`;
}

/** For a model: the latest of the writes that began once the log had `count` entries. */
export function describeWrites(log: RequestLogView, count = 0): string[] {
  const since = new Set(log.entries.slice(count));
  const writes = ownRequests(log, (request) => since.has(request) && isWrite(request));
  return writes.slice(-MOST_DESCRIBED).map(describeRequest);
}

export function refusedWrite(request: LoggedRequest): TaskError {
  const refusal = refusalOf(request);
  const leaveOut = `If the request is no part of the job, add to the spec: ${ignoreLine(request)}`;
  if (refusal === 'resent') {
    const message = `${describeRequest(request)}. The site may have it twice.\n${leaveOut}`;
    return new TaskError('UNREACHABLE', message, { isAfterInput: true });
  }
  const isUnknown = refusal === 'network' || refusal === 'given up';
  const message =
    `${describeRequest(request)}.${isUnknown ? ' The site may have it or not.' : ''}\n` +
    `If the step is meant to be refused, add to it: status: ${refusal === 'status' ? request.status : 'refused'}\n${leaveOut}`;
  return new TaskError(refusal === 'network' ? 'UNREACHABLE' : 'HTTP_ERROR', message, { isAfterInput: true });
}

export function noResponseError(request: LoggedRequest, waited: string): TaskError {
  return new TaskError(
    'NOT_SETTLED',
    `${nameOf(request)} had no answer after ${waited}, so the site may not have taken it.\n` +
      `If it is slow, raise the timeout. If it is a long poll, add to the spec: ${ignoreLine(request)}`,
  );
}

export function unexpectedStatusError(status: ExpectedStatus, answers: LoggedRequest[]): TaskError {
  const expected = status === 'refused' ? 'a refusal' : `HTTP ${status}`;
  const last = answers.at(-1);
  const actual = last ? describeRequest(last) : 'it sent nothing to the site';
  return new TaskError('HTTP_ERROR', `The step's "status" asks for ${expected}, but ${actual}.`, {
    isAfterInput: true,
  });
}

export function failedRead(request: LoggedRequest): TaskError {
  return new TaskError(
    'HTTP_ERROR',
    `${describeRequest(request)}, so the page may not show all that it should.\n` +
      `If the page does not need it, add to the spec: ${ignoreLine(request)}`,
    { isAfterInput: true },
  );
}

export function toResult(request: LoggedRequest): RequestResult {
  const { method, status, startedAt, endedAt } = request;
  const answer = responseBody(request);
  const isRefused = refusalOf(request) !== undefined;
  // A page's markup holds its form tokens, and says little else that its text does not.
  const body = answer && isMarkup(answer) ? serverMessage(answer) : answer;
  return {
    method: request.kind === 'socket' ? 'SOCKET' : method,
    address: addressOf(request),
    status,
    ms: endedAt && endedAt - startedAt,
    isWrite: isWrite(request) || undefined,
    refusal: isRefused ? describeOutcome(request) : undefined,
    body: isRefused && body ? clip(body, 2000) : undefined,
  };
}

/** Where APIs put their error message, best first. */
const MESSAGE_KEYS = ['message', 'error_description', 'detail', 'msg', 'error', 'errors', 'reason', 'title'];

const isMarkup = (body: string) => /^\s*</.test(body);

/** What the server said, without the JSON or the markup round it. */
function serverMessage(body: string): string {
  const answer = parseJson(body);
  if (answer !== undefined) return messageIn(answer) ?? body;
  return isMarkup(body) ? textOf(body) : body;
}

function messageIn(value: Json | undefined): string | undefined {
  if (typeof value === 'string') return value || undefined;
  if (Array.isArray(value)) return value.flatMap((each) => messageIn(each) ?? []).join('; ') || undefined;
  return isRecord(value) ? MESSAGE_KEYS.map((key) => messageIn(value[key])).find(Boolean) : undefined;
}

function textOf(html: string): string {
  // Loaded when first needed, since few runs meet a refusal.
  const { convert }: typeof import('html-to-text') = createRequire(import.meta.url)('html-to-text');
  return convert(html, {
    wordwrap: false,
    selectors: [
      ...['nav', 'img', 'textarea', 'select'].map((selector) => ({ selector, format: 'skip' })),
      // Left to itself it writes headings in capitals and adds links' addresses, which would unmask a secret.
      ...['a', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'td', 'th'].map((selector) => ({
        selector,
        format: selector === 'a' ? 'inline' : 'block',
      })),
    ],
  });
}
