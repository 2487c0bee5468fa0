import type { Deed, Entry, Log } from '../../core/requests/entry.js';
import { type RequestPattern, readPattern } from '../../core/requests/pattern.js';
import type { Spec } from '../../core/spec.js';

/** Every request of one task, in all its users' tabs. Entries are only added, and filled in as they end. */
export class RequestLog implements Log {
  readonly entries: Entry[] = [];
  readonly deeds: Deed[] = [];
  readonly hosts: readonly string[];
  readonly ignored: RequestPattern[];
  /** Refusals that have failed a step already, or that a new login has dealt with. */
  readonly dealtWith = new Set<Entry>();
  /** The step that is running, or ran last. */
  step = -1;
  private steps = 0;
  private serial = 0;

  constructor({ hosts, ignoreRequests = [] }: Pick<Spec, 'hosts' | 'ignoreRequests'>) {
    this.hosts = hosts;
    this.ignored = ignoreRequests.flatMap((written) => readPattern(written) ?? []);
  }

  /** Numbers documents, and the beginnings and ends of requests. */
  next(): number {
    return ++this.serial;
  }

  /** A number for a step that is starting. */
  newStep(): number {
    return this.steps++;
  }

  beginDeed(deed: Omit<Deed, 'id' | 'step' | 'startedAt'>): Deed {
    const begun = { ...deed, id: this.deeds.length, step: this.step, startedAt: Date.now() };
    this.deeds.push(begun);
    return begun;
  }

  begin(request: Omit<Entry, 'began' | 'startedAt' | 'step' | 'deed'>): Entry {
    const { cause } = request;
    const origin = cause && this.deeds.findLast(({ startedAt }) => startedAt <= cause.origin);
    // A loop from before any input sends what the latest one has changed.
    const deed = origin && (origin.isInput || !cause.isFromLoop) ? origin : undefined;
    const entry = {
      ...request,
      began: this.next(),
      startedAt: Date.now(),
      step: deed?.step ?? this.step,
      deed: deed?.id ?? this.deeds.length - 1,
    };
    this.entries.push(entry);
    return entry;
  }

  end(entry: Entry, how: Pick<Entry, 'failure' | 'wasGivenUp'> = {}): void {
    const { failure, wasGivenUp } = how;
    const deedAtEnd = this.deeds.length - 1;
    Object.assign(entry, { failure, wasGivenUp, ended: this.next(), endedAt: Date.now(), deedAtEnd });
  }
}
