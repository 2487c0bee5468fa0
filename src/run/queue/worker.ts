import { once } from 'node:events';
import { Worker } from 'bullmq';
import { BrowserPool } from '../../browser/launch/pool.js';
import type { TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import { Mailbox } from './mailbox.js';
import { OrderRunner } from './order-runner.js';
import {
  type Order,
  QUEUE_NAME,
  QUEUE_OPTIONS,
  type Ticket,
  type ToRun,
  type ToWorker,
  VERSION,
  WORKERS,
} from './protocol.js';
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
  // A worker outlasts any absence of Redis, unless it is told to stop.
  const patience = { seconds: Number.POSITIVE_INFINITY, signal };
  const mailbox = await Mailbox.open<ToWorker, ToRun>(url, patience, WORKERS);
  const browser = new BrowserPool(settings);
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

  // The run honours a ticket once, so a job that comes round again does no harm.
  const worker = new Worker<Ticket>(QUEUE_NAME, ({ data }) => take(data), {
    ...QUEUE_OPTIONS,
    connection: mailbox.redis,
    concurrency: settings.workers,
    lockDuration: 10_000,
    stalledInterval: 5000,
    autorun: false,
  });
  worker.on('error', (error) => mailbox.notice(error));
  try {
    await browser.start();
    await mailbox.answer(worker.waitUntilReady());
    worker.run().catch((error) => mailbox.notice(error));
    onReady(mailbox.host);
    const stop = signal.aborted ? Promise.resolve() : once(signal, 'abort');
    await Promise.race([listen(), stop.then(() => mailbox.answer(worker.close()))]);
  } catch (error) {
    // With no task in hand, a worker that was told to stop has lost nothing.
    if (!signal.aborted || channels.size > 0) throw error;
  } finally {
    await Promise.all([browser.close(), mailbox.close(worker.close(true))]);
  }
}
