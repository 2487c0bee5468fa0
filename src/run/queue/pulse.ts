import { setMaxListeners } from 'node:events';

const BEAT_MS = 1000;
/** Once the process has been asked to end: `docker stop` allows ten seconds in all. */
const BEATS_WHEN_ENDING = 3;

export interface Patience {
  /** How long Redis may be silent. */
  seconds: number;
  /** Aborts when the process is asked to end. */
  signal: AbortSignal;
}

/** Asks Redis something every second, and ends every wait for it once it is given up. */
export class Pulse {
  private readonly timer = setInterval(() => this.tick(), BEAT_MS);
  private readonly lost = new AbortController();
  private isAsking = false;
  /** Beats are counted, not time: a process that was busy or asleep has not been listening. */
  private missed = 0;

  constructor(
    private readonly beat: () => Promise<unknown>,
    private readonly patience: Patience,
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

  private tick(): void {
    const { seconds, signal } = this.patience;
    if (this.missed++ >= (signal.aborted ? BEATS_WHEN_ENDING : seconds))
      this.giveUp(`no answer for ${this.missed - 1}s`);
    if (this.isAsking) return;
    this.isAsking = true;
    this.beat()
      .then(() => {
        this.missed = 0;
      })
      .catch(() => {})
      .finally(() => {
        this.isAsking = false;
      });
  }
}
