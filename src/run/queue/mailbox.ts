import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { Redis } from 'ioredis';
import { EnvironmentError, messageOf, UsageError } from '../../core/errors.js';

const BEAT_MS = 1000;
/** A process that has been silent for this long, and for the grace that a restarted Redis needs, is gone. */
const ALIVE_MS = 8000;
const GRACE_MS = 3000;
const KEPT_MS = 600_000;
const RECONNECT_MS = 1000;

const boxKey = (id: string) => `taskrun:box:${id}`;
const aliveKey = (id: string) => `taskrun:alive:${id}`;

/** A process's address on the queue: it takes messages in order, and shows that the process lives. */
export class Mailbox<In, Out> {
  readonly id = randomUUID();
  private readonly reader: Redis;
  private readonly beat = setInterval(() => this.showLife().catch(() => {}), BEAT_MS);
  private isClosed = false;

  private constructor(
    readonly redis: Redis,
    /** The queue's address, less its password. */
    readonly host: string,
  ) {
    this.reader = redis.duplicate().on('error', () => {});
  }

  /** `patience` is how many seconds a command waits for a Redis that has gone; null for ever. */
  static async open<In, Out>(url: string, patience: number | null): Promise<Mailbox<In, Out>> {
    if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
      throw new UsageError('--queue takes the address of a Redis, such as redis://localhost:6379.');
    const { host } = new URL(url);
    const redis = new Redis(url, {
      lazyConnect: true,
      maxRetriesPerRequest: patience,
      retryStrategy: () => RECONNECT_MS,
    });
    let cause: unknown;
    redis.on('error', (error) => {
      cause ??= error;
    });
    try {
      await redis.connect();
      await redis.ping();
    } catch (error) {
      redis.disconnect();
      throw new EnvironmentError(
        `Cannot use the Redis at ${host}: ${messageOf(cause ?? error) || 'no answer'}.`,
      );
    }
    const mailbox = new Mailbox<In, Out>(redis, host);
    await mailbox.showLife();
    return mailbox;
  }

  async send(to: string, message: Out): Promise<void> {
    await Promise.all([
      this.redis.xadd(boxKey(to), '*', 'm', serialize(message)),
      this.redis.pexpire(boxKey(to), KEPT_MS),
    ]);
  }

  /** Until the mailbox is closed. A stream, unlike a list, loses nothing when a connection drops mid-read. */
  async *messages(): AsyncGenerator<In> {
    const key = boxKey(this.id);
    for (let last = '0'; !this.isClosed; ) {
      const read = await this.reader
        .xreadBuffer('COUNT', 50, 'BLOCK', 5000, 'STREAMS', key, last)
        .catch((error) => {
          if (!this.isClosed) throw error;
        });
      const entries = read?.[0]?.[1] ?? [];
      if (entries.length === 0) continue;
      await this.redis.xdel(key, ...entries.map(([id]) => id));
      for (const [id, [, message]] of entries) {
        last = id.toString();
        if (message) yield deserialize(message);
      }
    }
  }

  async isAlive(id: string): Promise<boolean> {
    return (await this.redis.exists(aliveKey(id))) === 1;
  }

  /** Gives a question to ask again and again: whether that process has gone. */
  watch(id: string): () => Promise<boolean> {
    let missingSince: number | undefined;
    return async () => {
      missingSince = (await this.isAlive(id)) ? undefined : (missingSince ?? performance.now());
      return missingSince !== undefined && performance.now() - missingSince >= GRACE_MS;
    };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.beat);
    this.reader.disconnect();
    if (this.redis.status === 'ready')
      await this.redis.del(aliveKey(this.id), boxKey(this.id)).catch(() => {});
    this.redis.disconnect();
  }

  private async showLife(): Promise<void> {
    await this.redis.set(aliveKey(this.id), '', 'PX', ALIVE_MS);
  }
}
