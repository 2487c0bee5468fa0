// A stream that is closed half-way looks finished, unless its site is known to end each one with a message.

import type { Delivery } from '../browser/streams/traffic.js';
import { isRecord } from '../core/json.js';
import type { Step } from '../core/step.js';
import { contentsOf, hash, mergeEnds, type StoredEnds, stepKey } from '../lock/index.js';
import type { StepContext } from '../steps/context.js';
import type { Progress } from './progress.js';

const KNOWN = 'known';
const LACKS_END =
  'closed before its end message, which earlier answers had. If the site has changed, delete "streams" from the lock';

function answerPlaceOf({ args }: Step): string | undefined {
  const wait = isRecord(args) ? args.wait : undefined;
  return isRecord(wait) && wait.complete ? JSON.stringify(wait.complete) : undefined;
}

export class Endings {
  private readonly key: string;
  private readonly known: StoredEnds;

  constructor(private readonly context: StepContext) {
    const { spec, step } = context;
    const { lock } = context.task;
    this.key = stepKey(spec, step);
    // Steps that wait at the same place are turns of one conversation.
    const turns = contentsOf(spec).steps.filter((each) => answerPlaceOf(each) === answerPlaceOf(step));
    this.known = [step, ...turns]
      .map((each) => lock.recall('streams', stepKey(spec, each)) ?? {})
      .reduce(mergeEnds);
  }

  /** The standing, given how such streams are known to end. */
  applyTo(standing: Progress): Progress {
    if (standing.is === 'open' && this.lacksEnd(standing.by))
      return { ...standing, by: { ...standing.by, owesEnd: true } };
    if (standing.is === 'ended' && standing.last && this.lacksEnd(standing.last))
      return { is: 'broken', by: standing.last, fault: LACKS_END };
    return standing;
  }

  /** From an answer that was complete. */
  learn(standing: Progress): void {
    const stream = standing.is === 'ended' ? standing.last : undefined;
    const [usual] = stream?.kinds ?? [];
    if (!stream || usual === undefined || this.endsOwedBy(stream).length > 0) return;
    const end = stream.hasEnd ? KNOWN : stream.marker && this.hashed(stream.marker);
    const { lock } = this.context.task;
    if (end)
      lock.note(
        'streams',
        this.key,
        mergeEnds(lock.recall('streams', this.key) ?? {}, { [this.hashed(usual)]: end }),
      );
  }

  private endsOwedBy({ kinds }: Delivery): string[] {
    if (Object.keys(this.known).length === 0) return [];
    return kinds.flatMap((kind) => this.known[this.hashed(kind)] ?? []);
  }

  private lacksEnd(stream: Delivery): boolean {
    const owed = stream.kind === 'socket' || stream.hasEnd ? [] : this.endsOwedBy(stream);
    return owed.length > 0 && !stream.kinds.some((kind) => owed.includes(this.hashed(kind)));
  }

  /** Secrets are masked first, since the hash of a short one could be guessed. */
  private hashed(kind: string): string {
    return hash(this.context.secrets.redact(kind), 8);
  }
}
