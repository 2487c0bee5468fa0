import { raced, TIMED_OUT } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { QUEUE_POLL_MS, QUEUE_REPLY_MS } from '../../core/waits/run.js';
import type { MessageBus } from './message-bus.js';
import type { Consent, JobData, JobMessage, ToRun, ToWorker, WorkerRequest } from './protocol.js';

/** A worker's messages to and from the run about one job. */
export class JobChannel {
  private readonly stopped = new AbortController();
  private readonly timer: NodeJS.Timeout;
  private onYes = (_consent: Consent) => {};

  constructor(
    private readonly bus: MessageBus<ToWorker, ToRun>,
    private readonly job: JobData,
  ) {
    const hasGone = bus.watch(job.run);
    const check = async () => {
      if (await hasGone().catch(() => bus.lost.aborted)) this.stop();
    };
    this.timer = setInterval(check, QUEUE_POLL_MS);
  }

  /** Aborts once the run no longer wants the task, or has gone. */
  get signal(): AbortSignal {
    return this.stopped.signal;
  }

  receive(message: ToWorker): void {
    if (message.type === 'stop') this.stop();
    else this.onYes(message);
  }

  /** Rejects on anything but a yes. */
  async request(request: WorkerRequest): Promise<Consent> {
    const yes = new Promise<Consent>((resolve) => {
      this.onYes = resolve;
    });
    const replied = this.send(request).then(() => yes);
    const reply = await raced(replied, QUEUE_REPLY_MS, this.signal).catch(() => TIMED_OUT);
    if (typeof reply !== 'symbol') return reply;
    // A late "yes" must not count as the reply to the next request.
    this.stop();
    throw this.signal.reason;
  }

  send(message: JobMessage): Promise<void> {
    return this.bus.send(this.job.run, { ...message, ticket: this.job.ticket, worker: this.bus.id });
  }

  close(): void {
    clearInterval(this.timer);
  }

  private stop(): void {
    this.stopped.abort(new TaskError('INTERRUPTED', 'The run was interrupted.'));
  }
}
