// What a message says about its stream, by the conventions of common protocols.
import { isRecord, type Json } from '../../core/json.js';
import { holdsError } from '../../core/requests/answers.js';
import type { Message } from './messages.js';

const SUBJECT = '(?:(?:message|response|stream|answer|chat|run|workflow)[._-]?)?';
const END_NAME = new RegExp(
  `^(?:${SUBJECT}(?:done|end|stop|close|completed?|finish(?:ed)?)|close_stream)$`,
  'i',
);
const END_TEXT = /^(?:DONE|[[<_]+(?:done|end|eof|eos)[\]>_]+)$/i;
export const END_FLAG = /^(?:is_?)?(?:done|end|finished|complete|completed)$/i;
const PLAIN_NAME = /^(?:message|answer|delta|chunk|token|text|content|status)?$/i;
const PART = /^(?:phase|stage|step|tool|node)/i;

const OPENING = /^(?:message_start|response\.created|process_starts|run_started|workflow_started)$/i;
/** It ends one of the jobs that Gradio's stream carries, but not the stream. */
const JOB_END = 'process_completed';

const ERROR_NAME = /^(?:(?:message|response|stream|chat|run|unexpected)[._-]?)?(?:error|failed|incomplete)$/i;
const FAILED =
  /(?:^|[._-])(?:error|errored|fail|failed|failure|aborted|abort|cancell?ed|expired|incomplete|timeout|timed_out)$/i;
/** Where protocols put the result that a message is about. */
const ENVELOPES = ['data', 'response', 'result', 'output', 'payload', 'run', 'status'];

/** About a search, a tool or thinking, whose end or failure is not the answer's. */
export const isAboutPart = ({ name, fields }: Message) =>
  Object.keys(fields).some((key) => PART.test(key)) || PART.test(name);

export function isEnd(message: Message): boolean {
  const { name, event, data, fields } = message;
  if (END_TEXT.test(data.trim()) && data.trim() !== 'done') return true;
  if (Object.keys(fields).some((key) => PART.test(key))) return false;
  const saysDone = Object.entries(fields).some(([key, value]) =>
    key === 'status' ? END_NAME.test(String(value)) : END_FLAG.test(key) && value === true,
  );
  return END_NAME.test(name) || END_NAME.test(event) || (saysDone && PLAIN_NAME.test(name));
}

/** Whether an end message is due from here on. Undefined if the message does not say. */
export function announcesEnd({ name }: Message): boolean | undefined {
  return name === JOB_END ? false : OPENING.test(name) || undefined;
}

export const isError = ({ name, event, data, fields }: Message) =>
  data !== '' && (ERROR_NAME.test(name) || ERROR_NAME.test(event) || Boolean(fields.error));

function isFailedResult(result: Json | undefined, depth = 0): boolean {
  if (!isRecord(result)) return false;
  const { success, ok, error, is_error, isError, status, state } = result;
  return (
    success === false ||
    ok === false ||
    Boolean(error || is_error || isError) ||
    [status, state].some(
      (each) => (typeof each === 'string' && FAILED.test(each)) || /^[45]\d\d$/.test(`${each}`),
    ) ||
    (depth < 2 && ENVELOPES.some((key) => isFailedResult(result[key], depth + 1)))
  );
}

/** `final` if it also ends the work. A `passing` failure may be a step's, after which the answer goes on. */
export function failureIn(message: Message, first: Message): 'final' | 'passing' | undefined {
  const { name, event, data, value, fields, isProse } = message;
  if (isProse) return undefined;
  const hasFailed =
    isError(message) ||
    [name, event].some((each) => FAILED.test(each)) ||
    /^[[<_]+error[\]>_]+/i.test(data) ||
    isFailedResult(fields) ||
    holdsError(data, false) ||
    // Socket.IO names its event first, and the AI SDK's data stream gives an error the code 3.
    (Array.isArray(value) &&
      /^42\[/.test(data) &&
      (FAILED.test(`${value[0]}`) || isFailedResult(value[1]))) ||
    (data.startsWith('3:"') && /^(?:0:"|f:\{)/.test(first.data));
  if (!hasFailed) return undefined;
  return name === JOB_END || isEnd(message) ? 'final' : 'passing';
}
