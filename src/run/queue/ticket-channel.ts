import { raced, TIMED_OUT } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { RunEvent } from '../../core/events.js';
import type { Mailbox } from './mailbox.js';
import type { Delivery, Question, Ticket, ToRun, ToWorker } from './protocol.js';
import type { Sealed } from './seal.js';

const LOOK_EVERY_MS = 1000;
const ANSWER_MS = 60_000;

/** A worker's talk with the run about one ticket. */
export class TicketChannel {
  private readonly stopped = new AbortController();
  private readonly looks: NodeJS.Timeout;
  private onYes = (_order?: Sealed) => {};

  constructor(
    private readonly mailbox: Mailbox<ToWorker, ToRun>,
    private readonly job: Ticket,
  ) {
    const hasGone = mailbox.watch(job.run);
    this.looks = setInterval(
      () =>
        hasGone().then(
          (is) => is && this.stop(),
          () => mailbox.lost.aborted && this.stop(),
        ),
      LOOK_EVERY_MS,
    );
  }

  /** Aborts once the run no longer wants the task, or has gone. */
  get signal(): AbortSignal {
    return this.stopped.signal;
  }

  hear(message: ToWorker): void {
    if (message.type === 'stop') this.stop();
    else this.onYes(message.order);
  }

  /** Rejects on anything but a yes. */
  async ask(question: Question): Promise<Sealed | undefined> {
    const yes = new Promise<Sealed | undefined>((resolve) => {
      this.onYes = resolve;
    });
    const sent = this.mailbox.send(this.job.run, { ...question, ...this.sender });
    const answer = await raced(
      sent.then(() => yes),
      ANSWER_MS,
      this.signal,
    ).catch(() => TIMED_OUT);
    if (typeof answer !== 'symbol') return answer;
    // A late yes must not be taken for the answer to the next question.
    this.stop();
    throw this.signal.reason;
  }

  tell(event: RunEvent): void {
    this.mailbox.send(this.job.run, { type: 'event', event, ...this.sender }).catch(() => {});
  }

  async deliver(delivery: Delivery): Promise<void> {
    await this.mailbox.send(this.job.run, { type: 'end', delivery, ...this.sender });
  }

  close(): void {
    clearInterval(this.looks);
  }

  private get sender() {
    return { ticket: this.job.ticket, worker: this.mailbox.id };
  }

  private stop(): void {
    this.stopped.abort(new TaskError('INTERRUPTED', 'The run was interrupted.'));
  }
}
