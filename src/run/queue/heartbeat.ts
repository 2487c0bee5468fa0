import { setMaxListeners } from 'node:events';
import { REDIS_HEARTBEAT_MS, REDIS_TIMEOUT_ON_STOP_S } from '../../core/waits/run.js';

export interface RedisTimeout {
  /** How long Redis may be silent. */
  seconds: number;
  /** Aborts when the process is asked to end. */
  signal: AbortSignal;
}

/** Sends Redis a command every second, and aborts every wait for it when it stops replying. */
export class Heartbeat {
  private readonly timer = setInterval(() => this.tick(), REDIS_HEARTBEAT_MS);
  private readonly lost = new AbortController();
  private isWaiting = false;
  /** Counts beats, not time: a process that was busy or suspended could not have received a reply. */
  private missed = 0;

  constructor(
    private readonly beat: () => Promise<unknown>,
    private readonly timeout: RedisTimeout,
  ) {
    setMaxListeners(0, this.lost.signal);
  }

  /** Aborts with the reason why Redis was given up. */
  get signal(): AbortSignal {
    return this.lost.signal;
  }

  giveUp(reason: unknown): void {
    this.lost.abort(reason);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private async tick(): Promise<void> {
    const { seconds, signal } = this.timeout;
    if (this.missed++ >= (signal.aborted ? REDIS_TIMEOUT_ON_STOP_S : seconds))
      this.giveUp(`no answer for ${this.missed - 1}s`);
    if (this.isWaiting) return;
    this.isWaiting = true;
    const hasReplied = await this.beat().then(
      () => true,
      () => false,
    );
    if (hasReplied) this.missed = 0;
    this.isWaiting = false;
  }
}
