// Collects a streamed response as the page receives it. The browser keeps no body for a stream that the page closes.
import { readTranscript } from '../browser/streams/transcript.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { LoggedRequest } from '../core/requests/log.js';
import { nameOf } from '../core/requests/messages.js';
import { LARGEST_BODY_MB, tooLarge } from '../core/requests/saved-body.js';

/** Waits for the stream's end, and fails if it broke. Undefined if the browser has the whole body. */
export async function streamText(
  request: LoggedRequest,
  tab: Tab,
  deadline: Deadline,
): Promise<string | undefined> {
  const fail = (code: 'STREAM_BROKEN' | 'NOT_SETTLED' | 'CHECK_ERROR', what: string) =>
    new TaskError(code, `The stream of ${nameOf(request)} ${what}.`, { isAfterInput: true });
  let [text, id, serial, hasGap] = ['', '', 0, false];
  do {
    const frames = await tab.callAll(deadline, 'traffic', tab.traffic.actionAt, { [id]: serial });
    const feeds = frames.flatMap((frame) => frame.feeds);
    const feed =
      feeds.find((each) => each.id === id) ??
      feeds.findLast(
        ({ url, method, since }) =>
          url === request.url.href && method === request.method && since <= request.startedAt,
      );
    id = feed?.id ?? '';
    hasGap ||= (feed?.droppedUpTo ?? 0) > serial;
    text += feed?.pieces.map((piece) => piece.text).join('') ?? '';
    serial = feed?.pieces.at(-1)?.serial ?? serial;
    if (text.length > LARGEST_BODY_MB * 2 ** 20) throw tooLarge(nameOf(request));

    const isOver = request.ended !== undefined && feed?.state !== 'open';
    const { hasEnd, expectsEnd, fault, failure } = readTranscript(text, isOver);
    if (!isOver && !(hasEnd && text.endsWith('\n'))) continue;
    const cut = request.failure ? `broke off (${request.failure})` : feed?.fault;
    const broken =
      fault ??
      failure?.fault ??
      (hasEnd ? undefined : (cut ?? (expectsEnd ? 'ended without its end message' : undefined)));
    if (broken) throw fail('STREAM_BROKEN', broken);
    if (feed && !hasGap) return text;
    if (request.isSubscription) throw fail('CHECK_ERROR', 'came too fast to be kept whole');
    return undefined;
  } while (await deadline.poll());
  throw fail('NOT_SETTLED', `had not ended after ${deadline}. If it is slow, raise the timeout`);
}
