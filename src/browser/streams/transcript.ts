// Reads what a stream delivered: the text in it, and what its messages say about its end.
import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { quoted } from '../../core/text.js';

export interface Transcript {
  /** Letters and digits only. Tokens that came under one key are joined again. */
  texts: string[];
  /** It sent an end message, and no text after that. */
  hasEnd: boolean;
  /** Its messages are of a kind that always closes with an end message, and that has not come. */
  owesEnd: boolean;
  /** Finishes the sentence "The stream …". */
  fault?: string;
}

const END_NAME =
  /^(?:(?:message|response|stream|answer|chat|run|workflow)[._-]?)?(?:done|end|stop|close|completed?|finish(?:ed)?)$/i;
const END_TEXT = /^(?:DONE|[[<_]+(?:done|end|eof|eos)[\]>_]+)$/i;
const END_FLAG = /^(?:is_?)?(?:done|end|finished|complete|completed)$/i;
const ERROR_NAME = /^(?:(?:message|response|stream|chat|run)[._-]?)?(?:error|failed|incomplete)$/i;
const PLAIN_NAME = /^(?:message|answer|delta|chunk|token|text|content|status)?$/i;
const PART_KEY = /^(?:phase|stage|step|tool|node)/i;
const REASON_KEY = /^(?:finish|stop|done)_?reason$/i;
const CUT_SHORT = /^(?:length|max_tokens|content[_-]filter|safety|error|insufficient_system_resource)$/i;
const HEARTBEAT = /^(?:ping|pong|heartbeat|keep-?alive)$/i;

export function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
}

/** JSON, which some protocols put a short code before: `0:"Hello"`, `42["token"]`. */
function parse(data: string): Json | undefined {
  const json = /^\s*(?:\w{1,2}:|\d{1,2})?([[{"].*)$/s.exec(data)?.[1];
  try {
    return json === undefined ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}

function* leavesOf(value: Json, path = ''): Generator<[path: string, leaf: Json]> {
  if (typeof value !== 'object' || value === null) return yield [path, value];
  for (const [key, inner] of Object.entries(value))
    yield* leavesOf(inner, Array.isArray(value) ? path : `${path}/${key}`);
}

function* messagesIn(raw: string): Generator<{ event: string; data: string; isProse?: boolean }> {
  if (parse(raw) !== undefined) return yield { event: '', data: raw };
  const lines = raw.split(/\r\n?|\n/);
  // An answer in plain text may quote JSON, which then says nothing about the stream.
  const isProse = lines.slice(1).some((line) => !/^(?:$|\w*:|\d*[[{"])/.test(line));
  let event = '';
  for (const line of lines) {
    const [, field, data = line] = /^(event|data|id|retry|): ?(.*)$/s.exec(line) ?? [];
    if (field === 'event' || line === '') event = data.trim();
    if (field === 'event') yield { event, data: '' };
    else if (field === 'data') yield { event, data };
    else if (line !== '' && field === undefined) yield { event, data, isProse };
  }
}

/** The end of a search or of thinking is not the end of the answer. */
function isEndMessage(name: string, message: JsonObject): boolean {
  const entries = Object.entries(message);
  if (entries.some(([key]) => PART_KEY.test(key))) return false;
  const saysDone = entries.some(([key, value]) =>
    key === 'status' ? END_NAME.test(String(value)) : END_FLAG.test(key) && value === true,
  );
  return END_NAME.test(name) || (saysDone && PLAIN_NAME.test(name));
}

/** `isClosed`: nothing more will come, so a last message that is incomplete was cut. */
export function readTranscript(raw: string, isClosed: boolean): Transcript {
  const texts = new Map<string, string>();
  const read: Omit<Transcript, 'texts'> = { hasEnd: false, owesEnd: false };
  let isCut = false;
  for (const { event, data, isProse } of messagesIn(raw)) {
    const value = isProse ? undefined : parse(data);
    const message = isRecord(value) ? value : {};
    const name = String(message.type ?? message.event ?? event);
    if (HEARTBEAT.test(name) || HEARTBEAT.test(data)) continue;
    isCut = !isProse && value === undefined && /^\s*\{"/.test(data);

    let isEnd = END_TEXT.test(data.trim()) && data.trim() !== 'done';
    isEnd ||= isEndMessage(name, message) || (END_NAME.test(event) && isEndMessage(event, message));
    let goesOn = false;
    for (const [path, leaf] of leavesOf(value ?? asText(data))) {
      const key = path.slice(path.lastIndexOf('/') + 1);
      if (REASON_KEY.test(key) || END_FLAG.test(path.slice(1))) read.owesEnd = !leaf && !read.hasEnd;
      if (typeof leaf === 'object' || typeof leaf === 'boolean') continue;
      if (REASON_KEY.test(key) && CUT_SHORT.test(String(leaf)))
        read.fault ??= `was cut short (${key}: ${leaf})`;
      isEnd ||= /^finish/i.test(key) && /^stop$/i.test(String(leaf));
      const [before = '', letters] = [texts.get(path), lettersOf(String(leaf).replace(/<[^<>]*>/g, ''))];
      goesOn ||= before !== '' && !before.endsWith(letters);
      texts.set(path, before + letters);
    }
    read.owesEnd = !isEnd && (read.owesEnd || /^(message_start|response\.created)$/.test(name));
    const isError = ERROR_NAME.test(name) || ERROR_NAME.test(event) || Boolean(message.error);
    if (isError && data && !read.hasEnd) read.fault ??= `reported an error: ${quoted(data, 120)}`;
    read.hasEnd = isEnd || (read.hasEnd && !goesOn);
  }
  if (isClosed && isCut && !read.hasEnd) read.fault ??= 'ended in the middle of a message';
  return { ...read, texts: [...texts.values()] };
}

/** Part of a JSON text still has its escapes. */
function asText(data: string): string {
  return data.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
}
