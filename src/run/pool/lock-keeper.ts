import { messageOf } from '../../core/errors.js';
import type { Lane } from './lane.js';

const SAVE_EVERY_MS = 2000;

/** Saves locks as the run goes, so that a kill does not lose what the model was paid for. */
export class LockKeeper {
  private readonly savedAt = new Map<Lane, number>();
  private readonly timers = new Map<Lane, NodeJS.Timeout>();
  private readonly warned = new Set<string>();
  private saving = Promise.resolve();

  constructor(private readonly warn: (message: string) => Promise<void>) {}

  /** At once, unless the lock has only just been saved. */
  async learnt(lane: Lane): Promise<void> {
    if (this.timers.has(lane)) return;
    const wait = (this.savedAt.get(lane) ?? -SAVE_EVERY_MS) + SAVE_EVERY_MS - performance.now();
    if (wait <= 0) return this.save(lane);
    this.timers.set(
      lane,
      setTimeout(() => this.save(lane), wait),
    );
  }

  /** A lock that cannot be written costs the next run a model call, and changes no verdict of this one. */
  save(lane: Lane): Promise<void> {
    clearTimeout(this.timers.get(lane));
    this.timers.delete(lane);
    this.savedAt.set(lane, performance.now());
    this.saving = this.saving
      .then(() => lane.lock.save(lane.spec))
      .catch(async (error) => {
        const message = messageOf(error);
        if (!this.warned.has(message)) await this.warn(message);
        this.warned.add(message);
      });
    return this.saving;
  }
}
