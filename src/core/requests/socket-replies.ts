// Decides whether the page is still waiting for a reply on a WebSocket.
import {
  SOCKET_AFTER_INPUT_MS,
  SOCKET_LONGEST_REPLY_MS,
  SOCKET_OPTIONAL_REPLY_MS,
} from '../waits/settling.js';
import type { LoggedRequest, RequestLogView, SocketMessage } from './log.js';

const HEARTBEAT =
  /^(?:[23](?:probe)?|h|\s*|[^a-z]*(?:[a-z]+[^a-z]+){0,2}(?:ping|pong|heartbeat|keep-?alive|ka)\b.*)$/is;
const LONGEST_HEARTBEAT = 80;

export interface Wait {
  since: number;
  /** An input led to the message, so what the page shows is out of date until the reply has come. */
  isRequired: boolean;
}

const isHeartbeat = ({ text }: SocketMessage) => text.length <= LONGEST_HEARTBEAT && HEARTBEAT.test(text);
const shapeOf = ({ text }: SocketMessage) => text.replace(/\d+/g, '');

/** Nothing tells whether such a message reads or writes. */
export function hasSentMessageSince(time: number, { entries }: RequestLogView): boolean {
  return entries.some(({ messages }) =>
    messages?.some((message) => message.isSent && message.at >= time && !isHeartbeat(message)),
  );
}

/** `quiet` is how long the socket must have been silent for its reply to count as complete. */
export function pendingReply(
  socket: LoggedRequest,
  { actions }: RequestLogView,
  now: number,
  quiet: number,
): Wait | undefined {
  const messages = (socket.messages ?? []).filter((message) => !isHeartbeat(message));
  const inputBefore = ({ at }: SocketMessage) =>
    actions.findLast(
      (action) => action.isInput && action.document === socket.document && action.startedAt <= at,
    );
  const isPrompted = (message: SocketMessage) => {
    const input = inputBefore(message);
    if (!input || message.at - input.startedAt > SOCKET_AFTER_INPUT_MS) return false;
    // What follows a reply may only acknowledge it.
    const since = messages.filter(({ at }) => at >= input.startedAt && at <= message.at);
    return !since.some(({ isSent }, index) => !isSent && since.slice(0, index).some((each) => each.isSent));
  };
  const sent = messages.filter(({ isSent }) => isSent);
  const isRoutine = (message: SocketMessage) =>
    sent.some(
      (each) => each.at < message.at - 100 && shapeOf(each) === shapeOf(message) && !isPrompted(each),
    );
  const question = sent.findLast((message) => isPrompted(message) || !isRoutine(message));

  const since = question?.at ?? socket.startedAt;
  const answers = messages.slice(question ? messages.indexOf(question) : 0).filter(({ isSent }) => !isSent);
  const [first, last] = [answers[0], answers.at(-1)];
  if (first && last)
    return now - last.at < quiet && now - first.at < SOCKET_LONGEST_REPLY_MS
      ? { since, isRequired: false }
      : undefined;
  if (question && isPrompted(question)) return { since, isRequired: true };
  const timeout = SOCKET_OPTIONAL_REPLY_MS[question ? 'unprompted' : 'connecting'];
  return socket.ended === undefined && now - since < timeout ? { since, isRequired: false } : undefined;
}
