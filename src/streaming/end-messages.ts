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

export class EndMessages {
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

  /** Corrects the progress by how such streams are known to end. */
  applyTo(progress: Progress): Progress {
    if (progress.is === 'open' && this.lacksEnd(progress.by))
      return { ...progress, by: { ...progress.by, expectsEnd: true } };
    if (progress.is === 'ended' && progress.last && this.lacksEnd(progress.last))
      return { is: 'broken', by: progress.last, fault: LACKS_END };
    return progress;
  }

  /** Saves in the lock how a complete answer ended. */
  learn(progress: Progress): void {
    const stream = progress.is === 'ended' ? progress.last : undefined;
    const [usual] = stream?.kinds ?? [];
    if (!stream || usual === undefined || this.expectedEnds(stream).length > 0) return;
    const end = stream.hasEnd ? KNOWN : stream.marker && this.hashed(stream.marker);
    const { lock } = this.context.task;
    if (!end) return;
    const ends = mergeEnds(lock.recall('streams', this.key) ?? {}, { [this.hashed(usual)]: end });
    lock.note('streams', this.key, ends);
  }

  private expectedEnds({ kinds }: Delivery): string[] {
    if (Object.keys(this.known).length === 0) return [];
    return kinds.flatMap((kind) => this.known[this.hashed(kind)] ?? []);
  }

  private lacksEnd(stream: Delivery): boolean {
    const expected = stream.kind === 'socket' || stream.hasEnd ? [] : this.expectedEnds(stream);
    return expected.length > 0 && !stream.kinds.some((kind) => expected.includes(this.hashed(kind)));
  }

  /** Secrets are masked first, since the hash of a short one could be guessed. */
  private hashed(kind: string): string {
    return hash(this.context.secrets.redact(kind), 8);
  }
}
