import { once } from 'node:events';
import { Worker } from 'bullmq';
import { BrowserHost } from '../../browser/host.js';
import type { TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import { Mailbox } from './mailbox.js';
import { OrderRunner } from './order-runner.js';
import { type Order, QUEUE_NAME, type Ticket, type ToRun, type ToWorker, VERSION } from './protocol.js';
import { Opener } from './seal.js';
import { TicketChannel } from './ticket-channel.js';

export interface WorkerOptions {
  /** Takes no more tasks, and lets the running ones end. */
  signal: AbortSignal;
  onReady(host: string): void;
  onResult(result: TaskResult): void;
}

/** Does the tasks of any run on the queue, until it is told to stop. */
export async function work(
  url: string,
  settings: Settings,
  { signal, onReady, onResult }: WorkerOptions,
): Promise<void> {
  const mailbox = await Mailbox.open<ToWorker, ToRun>(url, null);
  const browser = new BrowserHost(settings);
  const runner = new OrderRunner(settings, browser);
  const opener = new Opener();
  const channels = new Map<string, TicketChannel>();

  const take = async (job: Ticket) => {
    if (channels.has(job.ticket) || !(await mailbox.isAlive(job.run))) return;
    const channel = new TicketChannel(mailbox, job);
    channels.set(job.ticket, channel);
    try {
      const claim = { type: 'claim', publicKey: opener.publicKey, version: VERSION } as const;
      const sealed = await channel.ask(claim).catch(() => undefined);
      if (!sealed) return;
      const delivery = await runner.fill(opener.open<Order>(sealed), job.run, channel);
      await channel.deliver(delivery);
      onResult(delivery.attempt.result);
    } finally {
      channel.close();
      channels.delete(job.ticket);
    }
  };
  const listen = async () => {
    for await (const message of mailbox.messages()) channels.get(message.ticket)?.hear(message);
  };

  try {
    await browser.start();
    // The run honours a ticket once, so a job that comes round again does no harm.
    const stalling = { lockDuration: 10_000, stalledInterval: 5000 };
    const options = { connection: mailbox.redis, concurrency: settings.workers, ...stalling };
    const worker = new Worker<Ticket>(QUEUE_NAME, ({ data }) => take(data), options).on('error', () => {});
    await worker.waitUntilReady();
    onReady(mailbox.host);
    const stop = signal.aborted ? Promise.resolve() : once(signal, 'abort');
    await Promise.race([listen(), stop.then(() => worker.close(mailbox.redis.status !== 'ready'))]);
  } finally {
    await Promise.all([browser.close(), mailbox.close()]);
  }
}
