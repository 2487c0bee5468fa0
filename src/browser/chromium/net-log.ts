// Reads Chromium's network log, the only place in which it tells that it has sent a request again.

import { parseJson } from '../../core/json.js';
import { NET_LOG_ROUNDING_MS } from '../../core/waits/browser.js';

/** A request other than a GET, or one hop of its redirects. Times are in milliseconds. */
export interface Sending {
  method: string;
  address: string;
  /** Wall-clock time. */
  startedAt: number;
  /** The least and the most that can have passed from then until its latest try went out. */
  sentAfter: [least: number, most: number];
  /** One attempt was fully sent and got no response, and another was made. */
  wasResent: boolean;
  onResent?(): void;
}

interface Constants {
  logEventTypes: Record<string, number>;
  logEventPhase: Record<string, number>;
  netError: Record<string, number>;
  timeTickOffset: number | string;
}

interface LogEvent {
  phase: number;
  time: string;
  source: { id: number; start_time: string };
  params?: { method?: string; url?: string; net_error?: number };
}

const EVENTS = {
  URL_REQUEST_START_JOB: 'start',
  HTTP_TRANSACTION_SEND_REQUEST: 'send',
  HTTP_TRANSACTION_READ_HEADERS: 'sent',
  HTTP_TRANSACTION_RESTART_AFTER_ERROR: 'restart',
} as const;
/** With these the server has said that it did nothing with the request. */
const UNTOUCHED = /REFUSED_STREAM|EARLY_DATA|CAN_BE_RETRIED|QUIC_HANDSHAKE|MISDIRECTED/;
const MOST_KEPT = 2000;

/** The wall clock minus the monotonic clock. Sleep and clock corrections change it. */
const clockGap = () => Date.now() - performance.now();

export function addressOf({ origin, pathname, search }: URL): string {
  return origin + pathname + search;
}

export class NetLog {
  /** The latest, in the order in which they began. */
  readonly sendings: Sending[] = [];
  private readonly inFlight = new Map<number, { sending: Sending; tick: number; isOut?: boolean }>();
  private readonly kinds = new Map<number, (typeof EVENTS)[keyof typeof EVENTS]>();
  private readonly firstGap = clockGap();
  private constants?: Constants;

  /** False for a browser that does not write the log, or cannot reach its file. */
  get hasBegun(): boolean {
    return this.constants !== undefined;
  }

  /** Each event is a line that ends with its type, and most are passed over on that alone. */
  read(line: string): void {
    if (line.startsWith('{"constants":')) this.begin(line);
    const kind = this.kinds.get(Number.parseInt(line.slice(line.lastIndexOf(':') + 1), 10));
    const event = kind && (parseJson(line.slice(0, line.lastIndexOf('}') + 1)) as LogEvent | undefined);
    if (!event?.source || !this.constants || event.phase === this.constants.logEventPhase.PHASE_END) return;
    if (kind === 'start') this.start(event, this.constants);
    const request = this.inFlight.get(event.source.id);
    if (!request) return;
    const { sentAfter } = request.sending;
    if (kind === 'send') sentAfter[0] = Number(event.time) - request.tick - NET_LOG_ROUNDING_MS;
    if (kind === 'sent')
      sentAfter[1] = Number(event.time) - Number(event.source.start_time) + NET_LOG_ROUNDING_MS;
    if (kind === 'restart' && request.isOut) {
      const errors = Object.entries(this.constants.netError);
      const [name = ''] = errors.find(([, code]) => code === event.params?.net_error) ?? [];
      request.sending.wasResent ||= !UNTOUCHED.test(name);
      if (request.sending.wasResent) request.sending.onResent?.();
    }
    request.isOut = kind === 'sent';
  }

  private begin(line: string): void {
    this.constants = (parseJson(line.replace(/,$/, '}')) as { constants?: Constants } | undefined)?.constants;
    for (const [name, kind] of Object.entries(EVENTS))
      this.kinds.set(this.constants?.logEventTypes[name] ?? -1, kind);
  }

  private start({ source, time, params = {} }: LogEvent, { timeTickOffset }: Constants): void {
    this.inFlight.delete(source.id);
    // A remark may follow the address.
    const [{ method = 'GET' }, [url = '']] = [params, (params.url ?? '').split(' ')];
    if (method === 'GET' || !URL.canParse(url)) return;
    const tick = Number(time);
    const startedAt = tick + Number(timeTickOffset) + clockGap() - this.firstGap;
    const sending: Sending = {
      method,
      address: addressOf(new URL(url)),
      startedAt,
      sentAfter: [0, -1],
      wasResent: false,
    };
    this.inFlight.set(source.id, { sending, tick });
    if (this.sendings.push(sending) > MOST_KEPT) this.sendings.shift();
    const [oldest = 0] = this.inFlight.keys();
    if (this.inFlight.size > MOST_KEPT) this.inFlight.delete(oldest);
  }
}
