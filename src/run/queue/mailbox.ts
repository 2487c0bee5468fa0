import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { raced, unlessAborted } from '../../core/deadline.js';
import { type Connection, connect, isRefusal, unusable } from './connection.js';
import { PREFIX } from './protocol.js';
import { type Patience, Pulse } from './pulse.js';

/** A process that has been silent for this long, and for the grace that a restarted Redis needs, is gone. */
const ALIVE_MS = 8000;
const GRACE_MS = 3000;
const KEPT_MS = 600_000;
const CLOSE_MS = 500;
const MOST_REMEMBERED = 10_000;

const boxKey = (id: string) => `${PREFIX}:box:${id}`;
const aliveKey = (id: string) => `${PREFIX}:alive:${id}`;

/** A process's address on the queue: it takes messages in order, and shows that the process lives. */
export class Mailbox<In, Out> {
  readonly id = randomUUID();
  private readonly reader: Connection;
  private readonly pulse: Pulse;
  private readonly heard = new Set<string>();
  private isClosed = false;

  private constructor(
    readonly redis: Connection,
    /** The queue's address, less its password. */
    readonly host: string,
    patience: Patience,
    private readonly group?: string,
  ) {
    this.reader = redis.duplicate();
    this.reader.on('error', () => {});
    this.pulse = new Pulse(() => this.showLife(), patience);
  }

  /** A `group` is alive while any of its mailboxes is. */
  static async open<In, Out>(url: string, patience: Patience, group?: string): Promise<Mailbox<In, Out>> {
    const { redis, host } = await connect(url, patience.signal);
    const mailbox = new Mailbox<In, Out>(redis, host, patience, group);
    await mailbox.showLife().catch(async (error) => {
      await mailbox.close();
      throw error;
    });
    return mailbox;
  }

  /** Aborts once Redis has refused a command, or been silent for too long. */
  get lost(): AbortSignal {
    return this.pulse.signal;
  }

  /** Every wait for Redis goes through here, so that none outlasts it. */
  async answer<T>(asked: Promise<T>): Promise<T> {
    try {
      return await unlessAborted(asked, this.lost);
    } catch (error) {
      this.notice(error);
      throw unusable(this.host, this.lost.reason ?? error);
    }
  }

  /** Asking again would not change a refusal. */
  notice(error: unknown): void {
    if (isRefusal(error)) this.pulse.giveUp(error);
  }

  async send(to: string, message: Out): Promise<void> {
    const letter = serialize([randomUUID(), message]);
    await this.answer(
      Promise.all([this.redis.xadd(boxKey(to), '*', 'm', letter), this.redis.pexpire(boxKey(to), KEPT_MS)]),
    );
  }

  /** Until the mailbox is closed. A stream, unlike a list, loses nothing when a connection drops mid-read. */
  async *messages(): AsyncGenerator<In> {
    const key = boxKey(this.id);
    for (let last = '0'; !this.isClosed; ) {
      const read = await this.answer(
        this.reader.xreadBuffer('COUNT', 50, 'BLOCK', 5000, 'STREAMS', key, last),
      ).catch((error) => {
        if (!this.isClosed) throw error;
      });
      const entries = read?.[0]?.[1] ?? [];
      if (entries.length === 0) continue;
      await this.answer(this.redis.xdel(key, ...entries.map(([id]) => id)));
      for (const [id, [, letter]] of entries) {
        last = id.toString();
        if (!letter) continue;
        const [stamp, message]: [string, In] = deserialize(letter);
        if (this.isNew(stamp)) yield message;
      }
    }
  }

  /** Whether that process, or group, has shown life within so many milliseconds. */
  async isAlive(id: string, within = ALIVE_MS): Promise<boolean> {
    return (await this.answer(this.redis.pttl(aliveKey(id)))) >= ALIVE_MS - within;
  }

  /** Gives a question to ask again and again: whether that process has gone. */
  watch(id: string): () => Promise<boolean> {
    let missingSince: number | undefined;
    return async () => {
      missingSince = (await this.isAlive(id)) ? undefined : (missingSince ?? performance.now());
      return missingSince !== undefined && performance.now() - missingSince >= GRACE_MS;
    };
  }

  /** `users` close what shares the connection. What Redis is not told in time, it forgets by itself. */
  async close(...users: (Promise<void> | undefined)[]): Promise<void> {
    this.isClosed = true;
    this.pulse.stop();
    this.reader.disconnect();
    const leaving = [aliveKey(this.id), boxKey(this.id)].map((key) => this.redis.del(key));
    await raced(Promise.allSettled([...users, ...leaving]), CLOSE_MS);
    this.redis.disconnect();
    this.pulse.giveUp('the connection is closed');
  }

  /** A command whose answer was lost is sent again, and one yes must not answer two questions. */
  private isNew(stamp: string): boolean {
    if (this.heard.has(stamp)) return false;
    this.heard.add(stamp);
    const [oldest = ''] = this.heard;
    if (this.heard.size > MOST_REMEMBERED) this.heard.delete(oldest);
    return true;
  }

  private async showLife(): Promise<void> {
    const ids = this.group ? [this.id, this.group] : [this.id];
    await this.answer(Promise.all(ids.map((id) => this.redis.set(aliveKey(id), '', 'PX', ALIVE_MS))));
  }
}
