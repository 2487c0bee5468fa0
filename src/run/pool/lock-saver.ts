import { messageOf } from '../../core/errors.js';
import { LOCK_SAVE_INTERVAL_MS } from '../../core/waits/run.js';
import type { SpecQueue } from './spec-queue.js';

/** Saves locks as the run goes, so that a kill does not lose what the model was paid for. */
export class LockSaver {
  private readonly savedAt = new Map<SpecQueue, number>();
  private readonly timers = new Map<SpecQueue, NodeJS.Timeout>();
  private readonly warned = new Set<string>();
  private saving = Promise.resolve();

  constructor(private readonly warn: (message: string) => Promise<void>) {}

  /** Saves now, unless the lock was just saved. */
  async saveSoon(queue: SpecQueue): Promise<void> {
    if (this.timers.has(queue)) return;
    const wait =
      (this.savedAt.get(queue) ?? -LOCK_SAVE_INTERVAL_MS) + LOCK_SAVE_INTERVAL_MS - performance.now();
    if (wait <= 0) return this.save(queue);
    const timer = setTimeout(() => this.save(queue), wait);
    this.timers.set(queue, timer);
  }

  /** A lock that cannot be written costs the next run a model call, and changes no verdict of this one. */
  save(queue: SpecQueue): Promise<void> {
    clearTimeout(this.timers.get(queue));
    this.timers.delete(queue);
    this.savedAt.set(queue, performance.now());
    this.saving = this.saving
      .then(() => queue.lock.save(queue.spec))
      .catch(async (error) => {
        const message = messageOf(error);
        if (!this.warned.has(message)) await this.warn(message);
        this.warned.add(message);
      });
    return this.saving;
  }
}
