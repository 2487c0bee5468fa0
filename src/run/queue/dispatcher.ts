import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { EnvironmentError, messageOf, TaskError } from '../../core/errors.js';
import {
  NO_WORKER_TIMEOUT_MS,
  NO_WORKER_WARNING_MS,
  QUEUE_ALIVE_ON_STOP_MS,
  QUEUE_POLL_MS,
  QUEUE_TASK_EXTRA_MS,
  REDIS_TIMEOUT_S,
} from '../../core/waits/run.js';
import type { RunSecrets } from '../secrets/run-secrets.js';
import type { AttemptControl, Runner } from '../task/attempt.js';
import type { Attempt, RunContext, Task } from '../task/types.js';
import { errorResult, skippedResult } from '../task/unrun-results.js';
import { encrypt } from './encryption.js';
import { unpack } from './job-files.js';
import { jobInputFor } from './job-input.js';
import { MessageBus } from './message-bus.js';
import type { JobInput } from './protocol.js';
import {
  type JobData,
  QUEUE_NAME,
  QUEUE_OPTIONS,
  type ToRun,
  type ToWorker,
  VERSION,
  WORKERS,
} from './protocol.js';

type Run = Pick<RunContext, 'dir' | 'settings' | 'reporter' | 'signal'>;

/** An attempt that is on the queue or with a worker. */
interface PendingJob {
  task: Task;
  control: AttemptControl;
  holder?: { id: string; hasGone(): Promise<boolean>; until: number };
  finish(attempt: Attempt | Promise<Attempt>): void;
}

/** Sends a run's attempts to the queue's workers. */
export class Dispatcher implements Runner {
  private readonly jobs = new Map<string, PendingJob>();
  private readonly queue: Queue<JobData>;
  private readonly closed = new AbortController();
  private error?: Error;
  private run!: Run;
  private secrets!: RunSecrets;

  private constructor(private readonly bus: MessageBus<ToRun, ToWorker>) {
    this.queue = new Queue<JobData>(QUEUE_NAME, { ...QUEUE_OPTIONS, connection: bus.redis });
    this.queue.on('error', (error) => bus.onError(error));
  }

  static async connect(url: string, signal: AbortSignal): Promise<Dispatcher> {
    return new Dispatcher(await MessageBus.open(url, { seconds: REDIS_TIMEOUT_S, signal }));
  }

  serve(run: Run, secrets: RunSecrets): this {
    this.run = run;
    this.secrets = secrets;
    for (const loop of [this.listen(), this.monitor()]) loop.catch((error) => this.fail(error));
    return this;
  }

  attempt(task: Task, control: AttemptControl): Promise<Attempt> {
    if (this.error) return Promise.reject(this.error);
    const ticket = randomUUID();
    return new Promise((resolve) => {
      const finish: PendingJob['finish'] = (attempt) => {
        this.jobs.delete(ticket);
        resolve(attempt);
      };
      this.jobs.set(ticket, { task, control, finish });
      this.enqueue(ticket).catch((error) => this.fail(error));
    });
  }

  async close(): Promise<void> {
    this.closed.abort();
    await this.bus.close(this.queue.close());
  }

  /** Does nothing if the job is already on the queue. */
  private async enqueue(ticket: string): Promise<void> {
    const options = { jobId: ticket, removeOnComplete: true, removeOnFail: true };
    await this.bus.wait(this.queue.add('task', { run: this.bus.id, ticket }, options));
  }

  private async listen(): Promise<void> {
    for await (const message of this.bus.messages()) {
      const { ticket, worker } = message;
      const respond = (reply: ToWorker) => this.bus.send(worker, reply);
      const job = this.jobs.get(ticket);
      if (job && !job.holder && message.type === 'claim') await respond(this.grant(job, message));
      else if (!job || job.holder?.id !== worker || message.type === 'claim')
        await respond({ ticket, type: 'stop' });
      else if (message.type === 'event') await this.run.reporter.onEvent(message.event);
      else if (message.type === 'end') {
        const { attempt, lessons } = message.delivery;
        if (lessons) job.task.lock.adopt(lessons);
        job.finish(unpack(message.delivery, this.run.dir).then((result) => ({ ...attempt, result })));
      } else if (message.type === 'tell') {
        await respond({ ticket, type: 'yes', isDropped: !(await job.control.tell?.(message.news)) });
      } else {
        job.control[message.type]()
          .then(() => respond({ ticket, type: 'yes' }))
          .catch((error) => this.fail(error));
      }
    }
  }

  private grant(job: PendingJob, claim: ToRun & { type: 'claim' }): ToWorker {
    const { ticket, worker, publicKey, version, secretsHeld } = claim;
    const { task, control } = job;
    if (control.reasonToSkip() || control.isPaused()) return { ticket, type: 'stop' };
    try {
      if (version !== VERSION)
        throw new Error(`A worker has taskrun ${version}, and this run has ${VERSION}. Give them the same.`);
      // The worker's pages may show any secret of the run.
      const secrets = { names: this.secrets.names, ofRows: this.secrets.rowSecrets.slice(secretsHeld) };
      const input: JobInput = { ...jobInputFor(task, this.run.settings), secrets };
      const order = encrypt(input, publicKey);
      const until = performance.now() + 2 * task.spec.limits.task + QUEUE_TASK_EXTRA_MS;
      job.holder = { id: worker, hasGone: this.bus.watch(worker), until };
      return { ticket, type: 'yes', order };
    } catch (error) {
      const failure = new TaskError('WORKER_ERROR', messageOf(error));
      job.finish({ result: errorResult(task, this.run.settings, failure) });
      return { ticket, type: 'stop' };
    }
  }

  private async monitor(): Promise<void> {
    const { reporter } = this.run;
    const where = `the queue at ${this.bus.host}`;
    let [workerSeenAt, hasWarned] = [performance.now(), false];
    for (;;) {
      await delay(QUEUE_POLL_MS, undefined, { signal: this.closed.signal });
      await Promise.all([...this.jobs].map(([ticket, job]) => this.checkJob(ticket, job)));
      const isWaiting = this.jobs.size > 0 && ![...this.jobs.values()].some(({ holder }) => holder);
      if (!isWaiting || (await this.bus.isAlive(WORKERS)))
        [workerSeenAt, hasWarned] = [performance.now(), false];
      const waited = performance.now() - workerSeenAt;
      if (waited > NO_WORKER_TIMEOUT_MS)
        throw new EnvironmentError(`No worker connected to ${where} in 10m. Start one.`);
      if (waited < NO_WORKER_WARNING_MS || hasWarned) continue;
      hasWarned = true;
      const message = `No worker is on ${where}. Start one with \`taskrun worker --queue URL\`.`;
      await reporter.onEvent({ type: 'run.warned', message });
    }
  }

  private async checkJob(ticket: string, job: PendingJob): Promise<void> {
    const { task, control, holder, finish } = job;
    const { settings, signal } = this.run;
    if (!holder) {
      const reason = control.reasonToSkip();
      if (reason) finish({ result: skippedResult(task, settings, reason) });
      // Its job may have been refused during a pause, or lost when Redis restarted.
      else if (!control.isPaused()) await this.enqueue(ticket);
      return;
    }
    const hasGone = signal.aborted
      ? !(await this.bus.isAlive(holder.id, QUEUE_ALIVE_ON_STOP_MS))
      : await holder.hasGone();
    const isLost = hasGone || performance.now() > holder.until;
    if (isLost || signal.aborted) await this.bus.send(holder.id, { ticket, type: 'stop' });
    const message = 'Its worker stopped responding before the task had ended.';
    const error = new TaskError('INTERRUPTED', message, { at: task.spec.at });
    if (isLost) finish({ result: errorResult(task, settings, error), isLost });
  }

  private fail(error: unknown): void {
    if (this.closed.signal.aborted) return;
    const lead = error instanceof EnvironmentError ? '' : `The queue at ${this.bus.host} failed: `;
    this.error ??= new EnvironmentError(`${lead}${messageOf(error)}\nContinue with --resume.`);
    for (const { finish } of [...this.jobs.values()]) finish(Promise.reject(this.error));
  }
}
