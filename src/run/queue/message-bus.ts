import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { raced, unlessAborted } from '../../core/deadline.js';
import {
  QUEUE_ALIVE_GRACE_MS,
  QUEUE_ALIVE_MS,
  QUEUE_MESSAGE_TTL_MS,
  REDIS_BLOCK_MS,
  REDIS_CLOSE_MS,
} from '../../core/waits/run.js';
import { type Connection, connect, isRefusal, redisError } from './connection.js';
import { Heartbeat, type RedisTimeout } from './heartbeat.js';
import { PREFIX } from './protocol.js';

const MAX_SEEN_IDS = 10_000;

const inboxKey = (id: string) => `${PREFIX}:box:${id}`;
const aliveKey = (id: string) => `${PREFIX}:alive:${id}`;

/** A process's connection to the queue: it sends and receives messages in order, and shows that it is alive. */
export class MessageBus<In, Out> {
  readonly id = randomUUID();
  private readonly reader: Connection;
  private readonly heartbeat: Heartbeat;
  private readonly seenIds = new Set<string>();
  private isClosed = false;

  private constructor(
    readonly redis: Connection,
    /** The queue's address, without its password. */
    readonly host: string,
    timeout: RedisTimeout,
    private readonly group?: string,
  ) {
    this.reader = redis.duplicate();
    this.reader.on('error', () => {});
    this.heartbeat = new Heartbeat(() => this.markAlive(), timeout);
  }

  /** A `group` is alive while any of its members is. */
  static async open<In, Out>(
    url: string,
    timeout: RedisTimeout,
    group?: string,
  ): Promise<MessageBus<In, Out>> {
    const { redis, host } = await connect(url, timeout.signal);
    const bus = new MessageBus<In, Out>(redis, host, timeout, group);
    await bus.markAlive().catch(async (error) => {
      await bus.close();
      throw error;
    });
    return bus;
  }

  /** Aborts once Redis has refused a command, or been silent for too long. */
  get lost(): AbortSignal {
    return this.heartbeat.signal;
  }

  /** Every wait for Redis goes through here, so that it ends when Redis is given up. */
  async wait<T>(command: Promise<T>): Promise<T> {
    try {
      return await unlessAborted(command, this.lost);
    } catch (error) {
      this.onError(error);
      throw redisError(this.host, this.lost.reason ?? error);
    }
  }

  /** Gives up if Redis refused a command, because a retry would be refused too. */
  onError(error: unknown): void {
    if (isRefusal(error)) this.heartbeat.giveUp(error);
  }

  async send(to: string, message: Out): Promise<void> {
    const payload = serialize([randomUUID(), message]);
    await this.wait(
      Promise.all([
        this.redis.xadd(inboxKey(to), '*', 'm', payload),
        this.redis.pexpire(inboxKey(to), QUEUE_MESSAGE_TTL_MS),
      ]),
    );
  }

  /** Yields until `close`. A stream, unlike a list, loses nothing when a connection drops during a read. */
  async *messages(): AsyncGenerator<In> {
    const key = inboxKey(this.id);
    for (let last = '0'; !this.isClosed; ) {
      const read = await this.wait(
        this.reader.xreadBuffer('COUNT', 50, 'BLOCK', REDIS_BLOCK_MS, 'STREAMS', key, last),
      ).catch((error) => {
        if (!this.isClosed) throw error;
      });
      const entries = read?.[0]?.[1] ?? [];
      if (entries.length === 0) continue;
      await this.wait(this.redis.xdel(key, ...entries.map(([id]) => id)));
      for (const [id, [, payload]] of entries) {
        last = id.toString();
        if (!payload) continue;
        const [messageId, message]: [string, In] = deserialize(payload);
        if (this.isNew(messageId)) yield message;
      }
    }
  }

  /** Whether that process, or group, sent a heartbeat in the last `within` milliseconds. */
  async isAlive(id: string, within = QUEUE_ALIVE_MS): Promise<boolean> {
    return (await this.wait(this.redis.pttl(aliveKey(id)))) >= QUEUE_ALIVE_MS - within;
  }

  /** Returns a function to poll, which says whether that process is gone. */
  watch(id: string): () => Promise<boolean> {
    let missingSince: number | undefined;
    return async () => {
      missingSince = (await this.isAlive(id)) ? undefined : (missingSince ?? performance.now());
      return missingSince !== undefined && performance.now() - missingSince >= QUEUE_ALIVE_GRACE_MS;
    };
  }

  /** `closing` waits for whatever shares the connection. Keys that are not deleted in time expire by themselves. */
  async close(...closing: (Promise<void> | undefined)[]): Promise<void> {
    this.isClosed = true;
    this.heartbeat.stop();
    this.reader.disconnect();
    const leaving = [aliveKey(this.id), inboxKey(this.id)].map((key) => this.redis.del(key));
    await raced(Promise.allSettled([...closing, ...leaving]), REDIS_CLOSE_MS);
    this.redis.disconnect();
    this.heartbeat.giveUp('the connection is closed');
  }

  /** A command whose reply was lost is sent again, and one "yes" must not grant two requests. */
  private isNew(messageId: string): boolean {
    if (this.seenIds.has(messageId)) return false;
    this.seenIds.add(messageId);
    const [oldest = ''] = this.seenIds;
    if (this.seenIds.size > MAX_SEEN_IDS) this.seenIds.delete(oldest);
    return true;
  }

  private async markAlive(): Promise<void> {
    const ids = this.group ? [this.id, this.group] : [this.id];
    await this.wait(Promise.all(ids.map((id) => this.redis.set(aliveKey(id), '', 'PX', QUEUE_ALIVE_MS))));
  }
}
