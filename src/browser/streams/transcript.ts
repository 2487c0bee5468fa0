// Reads what a stream delivered: the text in it, and what its messages say about its end.
import { quoted } from '../../core/text.js';
import {
  announcesEnd,
  END_FLAG,
  failureIn,
  isAboutPart,
  isEnd,
  isError,
  leavesOf,
  type Message,
  messagesIn,
  type Outline,
  outlineOf,
} from './messages.js';

export interface Transcript extends Outline {
  /** Letters and digits only. Tokens that came under one key are joined again. */
  texts: string[];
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
const NOT_TEXT = /^(?:type|event|kind|object|status|state)$|(?:^|_)(?:id|at)$|[a-z](?:Id|At)$|time/;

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

/** `isClosed`: nothing more will come, so a last message that is incomplete was cut. */
export function readTranscript(raw: string, isClosed: boolean): Transcript {
  const messages = messagesIn(raw);
  const texts = new Map<string, string>();
  const read: Pick<Transcript, 'hasEnd' | 'expectsEnd' | 'fault'> = { hasEnd: false, expectsEnd: false };
  let failed: ReturnType<typeof failureAfter>;
  let isCut = false;
  for (const message of messages) {
    const { data, value, isProse } = message;
    isCut = !isProse && value === undefined && /^\s*\{"/.test(data);

    let ends = isEnd(message);
    let [goesOn, bringsText] = [false, false];
    for (const [path, leaf] of leavesOf(value ?? asText(data))) {
      const key = path.slice(path.lastIndexOf('/') + 1);
      if (REASON_KEY.test(key) || END_FLAG.test(path.slice(1))) read.expectsEnd = !leaf && !read.hasEnd;
      if (typeof leaf === 'object' || typeof leaf === 'boolean') continue;
      if (REASON_KEY.test(key) && CUT_SHORT.test(String(leaf)))
        read.fault ??= `was cut short (${key}: ${leaf})`;
      ends ||= /^finish/i.test(key) && /^stop$/i.test(String(leaf));
      const [before = '', letters] = [texts.get(path), lettersOf(String(leaf).replace(/<[^<>]*>/g, ''))];
      const isNews = before !== '' && !before.endsWith(letters);
      goesOn ||= isNews;
      bringsText ||= isNews && typeof leaf === 'string' && !NOT_TEXT.test(key);
      texts.set(path, before + letters);
    }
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
  return { ...read, ...outlineOf(messages), failure, texts: [...texts.values()] };
}

/** Part of a JSON text still has its escapes. */
function asText(data: string): string {
  return data.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
}
