// Reads what a stream delivered: the text in it, and what its messages say about its end.
import { quoted } from '../../core/text.js';
import {
  announcesEnd,
  END_FLAG,
  failureIn,
  isAboutPart,
  isEnd,
  isError,
  jobEdgeOf,
  leavesOf,
  type Message,
  messagesIn,
  type Outline,
  outlineOf,
} from './messages.js';

export interface Transcript extends Outline {
  /** Letters and digits only. Tokens that came under one key are joined again. */
  texts: string[];
  /** Those of the texts that it sent as the model's thinking. */
  thoughts: string[];
  /** The last job that it announced, unless text came after that job's end. `before` is the texts up to its start. */
  job?: { isOver: boolean; before: string[] };
  /** The model stopped to have a tool called, so its end message ends only a part. */
  awaitsTool: boolean;
  /** It sent an end message, and no text after that. */
  hasEnd: boolean;
  /** Its messages are of a kind that always closes with an end message, and that has not come. */
  expectsEnd: boolean;
  /** Finishes the sentence "The stream …". */
  fault?: string;
  /** Its last message reports a failure. Unless `isFinal` is set, more text cancels that. */
  failure?: { fault: string; isFinal: boolean };
}

const REASON_KEY = /^(?:finish|stop|done)_?reason$/i;
const CUT_SHORT = /^(?:length|max_tokens|content[_-]filter|safety|error|insufficient_system_resource)$/i;
const FOR_TOOL = /^(?:tool[_-](?:use|calls)|function_call)$/i;
const NOT_TEXT =
  /^(?:type|event|kind|object|status|state|name|role|input|start|end)$|(?:^|_)(?:id|at)$|[a-z](?:Id|At)$|time/;
const THINKING = /^(?:think|thought|reasoning)/i;
/** Keeps thinking apart from an answer that comes under the same key. */
const THOUGHT = 'thought:';

export function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
}

/** `bringsText`: the message has words under a key that had others before. */
function failureAfter(
  failed: { message: Message; isFinal: boolean } | undefined,
  message: Message,
  { first, ends, bringsText }: { first: Message; ends: boolean; bringsText: boolean },
) {
  if (failed?.isFinal) return failed;
  const failure = failureIn(message, first);
  if (failure) return { message, isFinal: failure === 'final' };
  const hasRecovered = ends ? failed && isAboutPart(failed.message) : bringsText;
  return hasRecovered ? undefined : failed;
}

/** Follows the jobs in a stream. One may start others, and is over when they all are. */
class Jobs {
  last: Transcript['job'];
  private depth = 0;

  note(message: Message, hasText: boolean, texts: Map<string, string>): void {
    const edge = jobEdgeOf(message);
    if (edge === 'start' && this.depth++ === 0) this.last = { isOver: false, before: [...texts.values()] };
    if (edge === 'stop' && this.depth > 0 && --this.depth === 0 && this.last) this.last.isOver = true;
    if (!edge && hasText && this.last?.isOver) this.last = undefined;
  }
}

/** `isClosed`: nothing more will come, so a last message that is incomplete was cut. */
export function readTranscript(raw: string, isClosed: boolean): Transcript {
  const messages = messagesIn(raw);
  const texts = new Map<string, string>();
  const read: Pick<Transcript, 'hasEnd' | 'expectsEnd' | 'awaitsTool' | 'fault'> = {
    hasEnd: false,
    expectsEnd: false,
    awaitsTool: false,
  };
  const jobs = new Jobs();
  let failed: ReturnType<typeof failureAfter>;
  let isCut = false;
  for (const message of messages) {
    const { data, value, isProse } = message;
    isCut = !isProse && value === undefined && /^\s*\{"/.test(data);

    let ends = isEnd(message);
    let [goesOn, hasText, bringsText, callsTool] = [false, false, false, false];
    for (const [path, leaf] of leavesOf(value ?? asText(data))) {
      const key = path.slice(path.lastIndexOf('/') + 1);
      if (REASON_KEY.test(key) || END_FLAG.test(path.slice(1))) read.expectsEnd = !leaf && !read.hasEnd;
      if (typeof leaf === 'object' || typeof leaf === 'boolean') continue;
      if (REASON_KEY.test(key) && CUT_SHORT.test(String(leaf)))
        read.fault ??= `was cut short (${key}: ${leaf})`;
      callsTool ||= REASON_KEY.test(key) && FOR_TOOL.test(String(leaf));
      ends ||= /^finish/i.test(key) && /^stop$/i.test(String(leaf));
      const place = THINKING.test(key) || THINKING.test(message.name) ? THOUGHT + path : path;
      const [before = '', letters] = [texts.get(place), lettersOf(String(leaf).replace(/<[^<>]*>/g, ''))];
      const isNews = before !== '' && !before.endsWith(letters);
      goesOn ||= isNews;
      // A socket's own pings are bare numbers.
      const isText =
        typeof leaf === 'string' && !NOT_TEXT.test(key) && !(value === undefined && /^\d$/.test(leaf));
      hasText ||= isText && letters !== '';
      bringsText ||= isText && isNews;
      texts.set(place, before + letters);
    }
    read.awaitsTool = callsTool || (read.awaitsTool && !bringsText);
    jobs.note(message, hasText, texts);
    read.expectsEnd = !ends && (announcesEnd(message) ?? read.expectsEnd);
    if (isError(message) && !read.hasEnd) read.fault ??= `reported an error: ${quoted(data, 120)}`;
    failed = failureAfter(failed, message, { first: messages[0] ?? message, ends, bringsText });
    read.hasEnd = ends || (read.hasEnd && !goesOn);
  }
  if (isClosed && isCut && !read.hasEnd) read.fault ??= 'ended in the middle of a message';
  const failure = failed && {
    fault: `said that it had failed: ${quoted(failed.message.data || failed.message.name, 200)}`,
    isFinal: failed.isFinal,
  };
  const thoughts = [...texts].flatMap(([place, text]) => (place.startsWith(THOUGHT) ? text : []));
  return { ...read, ...outlineOf(messages), failure, thoughts, job: jobs.last, texts: [...texts.values()] };
}

/** Part of a JSON text still has its escapes. */
function asText(data: string): string {
  return data.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
}
