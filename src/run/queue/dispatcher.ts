import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { EnvironmentError, messageOf, TaskError } from '../../core/errors.js';
import type { RunSecrets } from '../secrets/run-secrets.js';
import type { Attempt, Gate, Runner } from '../task/attempt.js';
import type { RunContext, Task } from '../task/types.js';
import { endedTask, unrunTask } from '../task/unfinished.js';
import { unpack } from './delivery.js';
import { Mailbox } from './mailbox.js';
import { orderFor } from './order.js';
import {
  QUEUE_NAME,
  QUEUE_OPTIONS,
  type Ticket,
  type ToRun,
  type ToWorker,
  VERSION,
  WORKERS,
} from './protocol.js';
import { seal } from './seal.js';

const ROUND_MS = 1000;
const REDIS_PATIENCE_S = 20;
/** Once the run is interrupted, it has no time to wait for a worker that may come back. */
const LAST_SEEN_MS = 3000;
const ALONE_WARNING_MS = 10_000;
const ALONE_LIMIT_MS = 600_000;
/** Beyond the task's own limit and its clean-up's: for a login, a browser's start and the files' way back. */
const SPARE_MS = 600_000;

type Run = Pick<RunContext, 'dir' | 'settings' | 'reporter' | 'signal'>;

/** An attempt that is on the queue or with a worker. */
interface Flight {
  task: Task;
  gate: Gate;
  holder?: { id: string; hasGone(): Promise<boolean>; until: number };
  land(attempt: Attempt | Promise<Attempt>): void;
}

/** Has a run's attempts made by the workers of a queue. */
export class Dispatcher implements Runner {
  private readonly flights = new Map<string, Flight>();
  private readonly queue: Queue<Ticket>;
  private readonly closed = new AbortController();
  private trouble?: Error;
  private run!: Run;
  private secrets!: RunSecrets;

  private constructor(private readonly mailbox: Mailbox<ToRun, ToWorker>) {
    this.queue = new Queue<Ticket>(QUEUE_NAME, { ...QUEUE_OPTIONS, connection: mailbox.redis });
    this.queue.on('error', (error) => mailbox.notice(error));
  }

  static async connect(url: string, signal: AbortSignal): Promise<Dispatcher> {
    return new Dispatcher(await Mailbox.open(url, { seconds: REDIS_PATIENCE_S, signal }));
  }

  serve(run: Run, secrets: RunSecrets): this {
    this.run = run;
    this.secrets = secrets;
    for (const loop of [this.listen(), this.makeRounds()]) loop.catch((error) => this.fail(error));
    return this;
  }

  attempt(task: Task, gate: Gate): Promise<Attempt> {
    if (this.trouble) return Promise.reject(this.trouble);
    const ticket = randomUUID();
    return new Promise((resolve) => {
      const land: Flight['land'] = (attempt) => {
        this.flights.delete(ticket);
        resolve(attempt);
      };
      this.flights.set(ticket, { task, gate, land });
      this.offer(ticket).catch((error) => this.fail(error));
    });
  }

  async close(): Promise<void> {
    this.closed.abort();
    await this.mailbox.close(this.queue.close());
  }

  /** Changes nothing while the ticket's job is on the queue. */
  private async offer(ticket: string): Promise<void> {
    const options = { jobId: ticket, removeOnComplete: true, removeOnFail: true };
    await this.mailbox.answer(this.queue.add('task', { run: this.mailbox.id, ticket }, options));
  }

  private async listen(): Promise<void> {
    for await (const message of this.mailbox.messages()) {
      const { ticket, worker } = message;
      const answer = (reply: ToWorker) => this.mailbox.send(worker, reply);
      const flight = this.flights.get(ticket);
      if (flight && !flight.holder && message.type === 'claim') await answer(this.grant(flight, message));
      else if (!flight || flight.holder?.id !== worker || message.type === 'claim')
        await answer({ ticket, type: 'stop' });
      else if (message.type === 'event') await this.run.reporter.onEvent(message.event);
      else if (message.type === 'end') {
        const { attempt, lessons } = message.delivery;
        if (lessons) flight.task.lock.adopt(lessons);
        flight.land(unpack(message.delivery, this.run.dir).then((result) => ({ ...attempt, result })));
      } else {
        flight.gate[message.type]()
          .then(() => answer({ ticket, type: 'yes' }))
          .catch((error) => this.fail(error));
      }
    }
  }

  private grant(flight: Flight, { ticket, worker, publicKey, version }: ToRun & { type: 'claim' }): ToWorker {
    const { task, gate } = flight;
    if (gate.reasonToSkip() || gate.isPaused()) return { ticket, type: 'stop' };
    try {
      if (version !== VERSION)
        throw new TaskError(
          'WORKER_ERROR',
          `A worker has taskrun ${version}, and this run has ${VERSION}. Give them the same.`,
        );
      const order = seal(
        { ...orderFor(task, this.run.settings), secrets: this.secrets.newsFor(worker) },
        publicKey,
      );
      const until = performance.now() + 2 * task.spec.limits.task + SPARE_MS;
      flight.holder = { id: worker, hasGone: this.mailbox.watch(worker), until };
      return { ticket, type: 'yes', order };
    } catch (error) {
      flight.land({
        result: endedTask(task, this.run.settings, new TaskError('WORKER_ERROR', messageOf(error))),
      });
      return { ticket, type: 'stop' };
    }
  }

  private async makeRounds(): Promise<void> {
    const { reporter } = this.run;
    const where = `the queue at ${this.mailbox.host}`;
    let [attendedAt, hasWarned] = [performance.now(), false];
    for (;;) {
      await delay(ROUND_MS, undefined, { signal: this.closed.signal });
      await Promise.all([...this.flights].map(([ticket, flight]) => this.lookAfter(ticket, flight)));
      const isWaiting = this.flights.size > 0 && ![...this.flights.values()].some(({ holder }) => holder);
      if (!isWaiting || (await this.mailbox.isAlive(WORKERS)))
        [attendedAt, hasWarned] = [performance.now(), false];
      const alone = performance.now() - attendedAt;
      if (alone > ALONE_LIMIT_MS) throw new EnvironmentError(`No worker came to ${where} in 10m. Start one.`);
      if (alone < ALONE_WARNING_MS || hasWarned) continue;
      hasWarned = true;
      await reporter.onEvent({
        type: 'run.warned',
        message: `No worker is on ${where}. Start one with \`taskrun worker --queue URL\`.`,
      });
    }
  }

  private async lookAfter(ticket: string, flight: Flight): Promise<void> {
    const { task, gate, holder, land } = flight;
    const { settings, signal } = this.run;
    if (!holder) {
      const reason = gate.reasonToSkip();
      if (reason) land({ result: unrunTask(task, settings, reason) });
      // Its job may have been turned away during a pause, or lost with Redis's memory.
      else if (!gate.isPaused()) await this.offer(ticket);
      return;
    }
    const hasGone = signal.aborted
      ? !(await this.mailbox.isAlive(holder.id, LAST_SEEN_MS))
      : await holder.hasGone();
    const isLost = hasGone || performance.now() > holder.until;
    if (isLost || signal.aborted) await this.mailbox.send(holder.id, { ticket, type: 'stop' });
    const error = new TaskError('INTERRUPTED', 'Its worker went away before the task had ended.', {
      at: task.spec.at,
    });
    if (isLost) land({ result: endedTask(task, settings, error), isLost });
  }

  private fail(error: unknown): void {
    if (this.closed.signal.aborted) return;
    const lead = error instanceof EnvironmentError ? '' : `The queue at ${this.mailbox.host} failed: `;
    this.trouble ??= new EnvironmentError(`${lead}${messageOf(error)}\nContinue with --resume.`);
    for (const { land } of [...this.flights.values()]) land(Promise.reject(this.trouble));
  }
}
