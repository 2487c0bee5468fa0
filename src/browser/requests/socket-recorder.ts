import type { WebSocket } from 'playwright';
import type { LoggedRequest, SocketMessage } from '../../core/requests/log.js';
import type { RequestLog } from './request-log.js';

const MOST_MESSAGES = 100;
const LONGEST_KEPT = 200;

/** A socket is one entry of the log, which holds its latest messages. */
export function recordSocket(
  socket: WebSocket,
  log: RequestLog,
  place: Pick<LoggedRequest, 'document' | 'pageUrl'>,
): void {
  const messages: SocketMessage[] = [];
  const entry = log.begin({ method: 'GET', url: new URL(socket.url()), kind: 'socket', messages, ...place });
  const hear = (isSent: boolean, payload: string | Buffer) => {
    entry.status = 101;
    const text =
      typeof payload === 'string'
        ? payload.slice(0, LONGEST_KEPT)
        : payload.toString('latin1', 0, LONGEST_KEPT);
    if (messages.push({ at: Date.now(), isSent, text }) > MOST_MESSAGES)
      messages.splice(leastTelling(messages), 1);
  };
  socket.on('framesent', ({ payload }) => hear(true, payload));
  socket.on('framereceived', ({ payload }) => hear(false, payload));
  socket.on('socketerror', (failure) => log.end(entry, { failure: failure || 'no connection' }));
  socket.on('close', () => entry.ended ?? log.end(entry));
}

/** One from the middle of a long answer, which must not push out its question or its own two ends. Else the oldest. */
function leastTelling(messages: SocketMessage[]): number {
  const isReceived = (index: number) => messages[index]?.isSent === false;
  return Math.max(
    0,
    messages.findIndex((_, index) => [index - 1, index, index + 1].every(isReceived)),
  );
}
