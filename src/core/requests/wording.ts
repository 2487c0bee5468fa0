// How messages and reports speak of requests.
import { TaskError } from '../errors.js';
import { hostOf } from '../hosts.js';
import type { RequestResult } from '../results.js';
import { clip, isBlank, quoted } from '../text.js';
import type { Declared, LoggedRequest } from './log.js';
import { isWrite } from './operations.js';
import { isOpen, lastHop, refusalOf } from './outcome.js';
import { isMarkup, wordsOf } from './server-words.js';

/** A longer value in a query may be a token that taskrun has not been told of. */
const LONGEST_VALUE = 19;

function pathOf({ url, pageUrl }: LoggedRequest): string {
  return `${url.host === hostOf(pageUrl) ? '' : url.origin}${url.pathname}`;
}

function addressOf(entry: LoggedRequest): string {
  const query = entry.url.search.replace(/=([^&]*)/g, (whole, value) =>
    value.length > LONGEST_VALUE ? '=…' : whole,
  );
  return clip(pathOf(entry) + query, 200);
}

export function nameOf(entry: LoggedRequest): string {
  return `${entry.kind === 'socket' ? 'The socket' : entry.method} ${addressOf(entry)}`;
}

/** The line that leaves requests like this one out. */
export function ignoreLine(entry: LoggedRequest): string {
  const path = pathOf(entry).replace(/(?<=\/)(?:\d+|(?=[^/]*\d)[\w-]{16,})(?=\/|$)/g, '*');
  const pattern = entry.kind === 'socket' ? path : `${entry.method} ${path}`;
  return `ignoreRequests: [${/[[\]{},#]/.test(pattern) ? JSON.stringify(pattern) : pattern}]`;
}

const answerOf = ({ answer, relayOf }: LoggedRequest) => answer || relayOf?.answer;

/** Finishes a sentence that begins with the request's name. */
function fateOf(entry: LoggedRequest, answer = ''): string {
  const words = wordsOf(answer);
  const said = isBlank(words) ? '' : `: ${quoted(words, 300)}`;
  switch (refusalOf(entry)) {
    case 'status':
      return `was refused with HTTP ${entry.status}${said}`;
    case 'error inside':
      return `was refused inside an HTTP ${entry.status}${said}`;
    case 'sign-in':
      return `was redirected (HTTP ${entry.status}) to the sign-in page ${clip(pathOf(lastHop(entry)))}`;
    case 'network':
      return `failed on the network (${entry.failure})`;
    case 'resent':
      return 'lost its connection before the site had answered, and the browser sent it again';
    case 'given up':
      return 'was given up by the page before the site had answered';
    default:
      if (entry.failure) return `broke off (${entry.failure})`;
      return isOpen(entry) ? 'has not been answered' : `was answered with HTTP ${entry.status}`;
  }
}

export function describeRequest(entry: LoggedRequest): string {
  return `${nameOf(entry)} ${fateOf(entry, answerOf(entry))}`;
}

export function refusedWrite(entry: LoggedRequest): TaskError {
  const refusal = refusalOf(entry);
  const leaveOut = `If the request is no part of the job, add to the spec: ${ignoreLine(entry)}`;
  if (refusal === 'resent') {
    const message = `${describeRequest(entry)}. The site may have it twice.\n${leaveOut}`;
    return new TaskError('UNREACHABLE', message, { isAfterInput: true });
  }
  const isUnknown = refusal === 'network' || refusal === 'given up';
  const message =
    `${describeRequest(entry)}.${isUnknown ? ' The site may have it or not.' : ''}\n` +
    `If the step is meant to be refused, add to it: status: ${refusal === 'status' ? entry.status : 'refused'}\n${leaveOut}`;
  return new TaskError(refusal === 'network' ? 'UNREACHABLE' : 'HTTP_ERROR', message, { isAfterInput: true });
}

export function unanswered(entry: LoggedRequest, waited: string): TaskError {
  return new TaskError(
    'NOT_SETTLED',
    `${nameOf(entry)} had no answer after ${waited}, so the site may not have taken it.\n` +
      `If it is slow, raise the timeout. If it is a long poll, add to the spec: ${ignoreLine(entry)}`,
  );
}

export function notAsDeclared(status: Declared, answers: LoggedRequest[]): TaskError {
  const expected = status === 'refused' ? 'a refusal' : `HTTP ${status}`;
  const last = answers.at(-1);
  const actual = last ? describeRequest(last) : 'it sent nothing to the site';
  return new TaskError('HTTP_ERROR', `The step's "status" asks for ${expected}, but ${actual}.`, {
    isAfterInput: true,
  });
}

export function failedRead(entry: LoggedRequest): TaskError {
  return new TaskError(
    'HTTP_ERROR',
    `${describeRequest(entry)}, so the page may not show all that it should.\n` +
      `If the page does not need it, add to the spec: ${ignoreLine(entry)}`,
    { isAfterInput: true },
  );
}

export function toResult(entry: LoggedRequest): RequestResult {
  const { method, status, startedAt, endedAt } = entry;
  const answer = answerOf(entry);
  const isRefused = refusalOf(entry) !== undefined;
  // A page's markup holds its form tokens, and says little else that its text does not.
  const body = answer && isMarkup(answer) ? wordsOf(answer) : answer;
  return {
    method: entry.kind === 'socket' ? 'SOCKET' : method,
    address: addressOf(entry),
    status,
    ms: endedAt && endedAt - startedAt,
    isWrite: isWrite(entry) || undefined,
    refusal: isRefused ? fateOf(entry) : undefined,
    body: isRefused && body ? clip(body, 2000) : undefined,
  };
}
