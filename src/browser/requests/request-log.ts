import type { WebSocket } from 'playwright';
import { Wakeup } from '../../core/deadline.js';
import type { LoggedRequest, PageAction, RequestLogView, SocketMessage } from '../../core/requests/log.js';
import { type RequestPattern, readPattern } from '../../core/requests/pattern.js';
import type { Spec } from '../../core/spec.js';

/** Every request of one task, in all its users' tabs. Entries are only added, and filled in as they end. */
export class RequestLog implements RequestLogView {
  readonly entries: LoggedRequest[] = [];
  readonly actions: PageAction[] = [];
  readonly hosts: readonly string[];
  readonly ignored: RequestPattern[];
  /** Refusals that have failed a step already, or that a new login has dealt with. */
  readonly dealtWith = new Set<LoggedRequest>();
  readonly ended = new Wakeup();
  /** The step that is running, or ran last. */
  step = -1;
  /** Each step's id in its task's result, by its number. A login file's steps have none. */
  readonly stepIds: (string | undefined)[] = [];
  private serial = 0;

  constructor({ hosts, ignoreRequests = [] }: Pick<Spec, 'hosts' | 'ignoreRequests'>) {
    this.hosts = hosts;
    this.ignored = ignoreRequests.flatMap((written) => readPattern(written) ?? []);
  }

  /** Numbers documents, and the beginnings and ends of requests. */
  next(): number {
    return ++this.serial;
  }

  /** A number for a step that is starting. */
  newStep(id?: string): number {
    return this.stepIds.push(id) - 1;
  }

  beginAction(action: Omit<PageAction, 'id' | 'step' | 'startedAt'>): PageAction {
    const begun = { ...action, id: this.actions.length, step: this.step, startedAt: Date.now() };
    this.actions.push(begun);
    return begun;
  }

  begin(request: Omit<LoggedRequest, 'began' | 'startedAt' | 'step' | 'action'>): LoggedRequest {
    const { cause } = request;
    const origin = cause && this.actions.findLast(({ startedAt }) => startedAt <= cause.origin);
    // A loop from before any input sends what the latest one has changed.
    const action = origin && (origin.isInput || !cause.isFromLoop) ? origin : undefined;
    const entry = {
      ...request,
      began: this.next(),
      startedAt: Date.now(),
      step: action?.step ?? this.step,
      action: action?.id ?? this.actions.length - 1,
    };
    this.entries.push(entry);
    return entry;
  }

  end(entry: LoggedRequest, how: Pick<LoggedRequest, 'failure' | 'wasGivenUp'> = {}): void {
    const { failure, wasGivenUp } = how;
    const actionAtEnd = this.actions.length - 1;
    Object.assign(entry, { failure, wasGivenUp, ended: this.next(), endedAt: Date.now(), actionAtEnd });
    this.ended.notify();
  }
}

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
  const record = (isSent: boolean, payload: string | Buffer) => {
    entry.status = 101;
    const text =
      typeof payload === 'string'
        ? payload.slice(0, LONGEST_KEPT)
        : payload.toString('latin1', 0, LONGEST_KEPT);
    if (messages.push({ at: Date.now(), isSent, text }) > MOST_MESSAGES)
      messages.splice(indexToDrop(messages), 1);
  };
  socket.on('framesent', ({ payload }) => record(true, payload));
  socket.on('framereceived', ({ payload }) => record(false, payload));
  socket.on('socketerror', (failure) => log.end(entry, { failure: failure || 'no connection' }));
  socket.on('close', () => entry.ended ?? log.end(entry));
}

/** A message from the middle of a long reply, so that the request and both ends are kept. Otherwise the oldest. */
function indexToDrop(messages: SocketMessage[]): number {
  const isReceived = (index: number) => messages[index]?.isSent === false;
  return Math.max(
    0,
    messages.findIndex((_, index) => [index - 1, index, index + 1].every(isReceived)),
  );
}
