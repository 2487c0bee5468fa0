import { once } from 'node:events';
import { Worker } from 'bullmq';
import { BrowserPool } from '../../browser/launch/pool.js';
import type { TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import { QUEUE_JOB_LOCK_MS, QUEUE_STALLED_CHECK_MS } from '../../core/waits/run.js';
import { Decrypter } from './encryption.js';
import { JobChannel } from './job-channel.js';
import { JobRunner } from './job-runner.js';
import { MessageBus } from './message-bus.js';
import {
  type JobData,
  type JobInput,
  QUEUE_NAME,
  QUEUE_OPTIONS,
  type ToRun,
  type ToWorker,
  VERSION,
  WORKERS,
} from './protocol.js';

interface WorkerOptions {
  /** Takes no more tasks, and lets the running ones end. */
  signal: AbortSignal;
  onReady(host: string): void;
  onResult(result: TaskResult): void;
}

/** Runs the tasks of any run on the queue, until `signal` aborts. */
export async function runWorker(
  url: string,
  settings: Settings,
  { signal, onReady, onResult }: WorkerOptions,
): Promise<void> {
  // A worker waits for Redis without limit, unless it is told to stop.
  const timeout = { seconds: Number.POSITIVE_INFINITY, signal };
  const bus = await MessageBus.open<ToWorker, ToRun>(url, timeout, WORKERS);
  const browser = new BrowserPool(settings);
  const runner = new JobRunner(settings, browser);
  const decrypter = new Decrypter();
  const channels = new Map<string, JobChannel>();

  const take = async (job: JobData) => {
    if (channels.has(job.ticket) || !(await bus.isAlive(job.run))) return;
    const channel = new JobChannel(bus, job);
    channels.set(job.ticket, channel);
    try {
      const cache = runner.cacheFor(job.run);
      const claim = {
        type: 'claim',
        publicKey: decrypter.publicKey,
        version: VERSION,
        secretsHeld: cache.rowSecrets.size,
      } as const;
      const encrypted = (await channel.request(claim).catch(() => undefined))?.order;
      if (!encrypted) return;
      const delivery = await runner.run(decrypter.decrypt<JobInput>(encrypted), cache, channel);
      await channel.send({ type: 'end', delivery });
      onResult(delivery.attempt.result);
    } finally {
      channel.close();
      channels.delete(job.ticket);
    }
  };
  const listen = async () => {
    for await (const message of bus.messages()) channels.get(message.ticket)?.receive(message);
  };

  // The run grants each job once, so a job that is delivered again does no harm.
  const worker = new Worker<JobData>(QUEUE_NAME, ({ data }) => take(data), {
    ...QUEUE_OPTIONS,
    connection: bus.redis,
    concurrency: settings.workers,
    lockDuration: QUEUE_JOB_LOCK_MS,
    stalledInterval: QUEUE_STALLED_CHECK_MS,
    autorun: false,
  });
  worker.on('error', (error) => bus.onError(error));
  try {
    await browser.start();
    await bus.wait(worker.waitUntilReady());
    worker.run().catch((error) => bus.onError(error));
    onReady(bus.host);
    const stop = signal.aborted ? Promise.resolve() : once(signal, 'abort');
    await Promise.race([listen(), stop.then(() => bus.wait(worker.close()))]);
  } catch (error) {
    // A worker that was told to stop and has no running task has lost nothing.
    if (!signal.aborted || channels.size > 0) throw error;
  } finally {
    await Promise.all([browser.close(), bus.close(worker.close(true))]);
  }
}
