// Splits a stream into messages, and reads them by the conventions of common protocols.
import { isRecord, type Json, type JsonObject, parseJson } from '../../core/json.js';
import { hasErrorInBody } from '../../core/requests/error-in-body.js';

export interface Message {
  /** The name of its server-sent or Socket.IO event, or empty. */
  event: string;
  data: string;
  /** A line of an answer in plain text. It may quote JSON, which then says nothing about the stream. */
  isProse: boolean;
  value?: Json;
  /** Its value, if that is a record. */
  fields: JsonObject;
  /** What kind of message it says that it is. */
  name: string;
}

const HEARTBEAT = /^(?:ping|pong|heartbeat|(?:keep-?)?alive)$/i;

/** JSON, which some protocols put a short code before: `0:"Hello"`, `42["token"]`. */
function parse(data: string): Json | undefined {
  const json = /^\s*(?:\w{1,2}:|\d{1,2})?([[{"].*)$/s.exec(data)?.[1];
  return json === undefined ? undefined : parseJson(json);
}

function toMessage(sentAs: string, data: string, isProse = false): Message {
  const parsed = isProse ? undefined : parse(data);
  // Socket.IO sends an event as a list: its name, then what it carries.
  const isEmitted = Array.isArray(parsed) && data.startsWith('42[');
  const event = isEmitted ? String(parsed[0]) : sentAs;
  const value = isEmitted ? (parsed.length > 2 ? parsed.slice(1) : (parsed[1] ?? {})) : parsed;
  const fields = isRecord(value) ? value : {};
  // Gradio names its messages under `msg`, where others put the text.
  const name =
    fields.type ??
    fields.event ??
    ('event_id' in fields || /^\w+_\w+$/.test(`${fields.msg}`) ? fields.msg : undefined);
  return { event, data, isProse, value, fields, name: String(name ?? event) };
}

export function messagesIn(raw: string): Message[] {
  if (parse(raw) !== undefined) return [toMessage('', raw)].filter(({ name }) => !HEARTBEAT.test(name));
  const lines = raw.split(/\r\n?|\n/);
  const isProse = lines.slice(1).some((line) => !/^(?:$|\w*:|\d*[[{"])/.test(line));
  const messages: Message[] = [];
  let event = '';
  for (const [index, line] of lines.entries()) {
    const [, field, data = line] = /^(event|data|id|retry|): ?(.*)$/s.exec(line) ?? [];
    if (field === 'event' || line === '') event = data.trim();
    if (field === 'event' && !lines[index + 1]?.startsWith('data:')) messages.push(toMessage(event, ''));
    else if (field === 'data') messages.push(toMessage(event, data));
    else if (line !== '' && field === undefined) messages.push(toMessage(event, data, isProse));
  }
  return messages.filter(({ name, data }) => !HEARTBEAT.test(name) && !HEARTBEAT.test(data));
}

export function* leavesOf(value: Json, path = ''): Generator<[path: string, leaf: Json]> {
  if (typeof value !== 'object' || value === null) return yield [path, value];
  for (const [key, inner] of Object.entries(value))
    yield* leavesOf(inner, Array.isArray(value) ? path : `${path}/${key}`);
}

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

const JOB = /^(?:task|run|turn|workflow)[._-]?([a-z]+)$/i;
const JOB_START = /^(?:start(?:ed)?|begin)$/i;
const JOB_STOP = /^(?:end(?:ed)?|done|finish(?:ed)?|completed?|stop(?:ped)?|result|succe(?:ss|eded))$/i;

/** A job is all the work on one question, such as Chainlit's from `task_start` to `task_end`. */
export function jobEdgeOf({ name, event }: Message): 'start' | 'stop' | undefined {
  const verb = (JOB.exec(event) ?? JOB.exec(name))?.[1] ?? '';
  if (JOB_START.test(verb)) return 'start';
  return JOB_STOP.test(verb) || FAILED.test(verb) ? 'stop' : undefined;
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
  const { name, event, data, fields, isProse } = message;
  if (isProse) return undefined;
  const hasFailed =
    isError(message) ||
    [name, event].some((each) => FAILED.test(each)) ||
    /^[[<_]+error[\]>_]+/i.test(data) ||
    isFailedResult(fields) ||
    hasErrorInBody(data, false) ||
    // The AI SDK's data stream gives an error the code 3.
    (data.startsWith('3:"') && /^(?:0:"|f:\{)/.test(first.data));
  if (!hasFailed) return undefined;
  return name === JOB_END || isEnd(message) ? 'final' : 'passing';
}

/** The kinds of message in a stream, without their content: enough to know how such a stream ends. */
export interface Outline {
  /** Each kind that it has, the commonest first. */
  kinds: string[];
  /** The kind of its last message, if that is like no other and only marks the end. */
  marker?: string;
}

const KIND_KEY = /^(?:type|event|kind|object|action|op|status|state)$/i;
const TOKEN = /^[\w.:/-]{0,64}$/;

function kindOf({ name, fields, value }: Message): string {
  const parts = Object.entries(fields).map(([key, each]) => {
    const tellsKind = each === true || (KIND_KEY.test(key) && /^[a-z_.-]+$/i.test(`${each}`));
    return tellsKind ? `${key}=${each}` : key;
  });
  return [name, typeof value, ...parts.sort()].join(' ');
}

/** A list of sources or a last word may be missing from the next answer. A flag or a count will not be. */
function isMarker(last: Message, usual: Message): boolean {
  if (last.value === undefined) return last.event !== usual.event && TOKEN.test(last.data);
  if (Object.values(last.fields).includes(true)) return true;
  const isBare = Object.entries(last.fields).every(
    ([key, each]) =>
      !Array.isArray(each) &&
      (!each || !(key in usual.fields) || KIND_KEY.test(key) || each === usual.fields[key]),
  );
  return (
    isBare &&
    [...leavesOf(last.value)].every(([, leaf]) => TOKEN.test(`${leaf}`)) &&
    typeof last.value === 'object' &&
    !Array.isArray(last.value)
  );
}

export function outlineOf(messages: Message[]): Outline {
  const all = messages.map(kindOf);
  const counts = new Map<string, number>();
  for (const kind of all) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const kinds = [...counts].sort(([, a], [, b]) => b - a).map(([kind]) => kind);
  const [last, usual] = [messages.at(-1), messages[all.indexOf(kinds[0] ?? '')]];
  const isAlone = counts.get(all.at(-1) ?? '') === 1 && last !== usual;
  return { kinds, marker: last && usual && isAlone && isMarker(last, usual) ? all.at(-1) : undefined };
}
