// Splits what a stream delivered into its messages.
import { isRecord, type Json, type JsonObject } from '../../core/json.js';

export interface Message {
  /** The name of its server-sent event, or empty. */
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

const HEARTBEAT = /^(?:ping|pong|heartbeat|keep-?alive)$/i;

/** JSON, which some protocols put a short code before: `0:"Hello"`, `42["token"]`. */
function parse(data: string): Json | undefined {
  const json = /^\s*(?:\w{1,2}:|\d{1,2})?([[{"].*)$/s.exec(data)?.[1];
  try {
    return json === undefined ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}

function toMessage(event: string, data: string, isProse = false): Message {
  const value = isProse ? undefined : parse(data);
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
