import type { RunEvent } from '../../core/events.js';
import { Redactor } from '../../core/secrets/redactor.js';
import { formatPosition } from '../../core/source.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import type { Scope } from '../../core/values/scope.js';
import { collectPasswords } from './collect-passwords.js';
import { mask } from './mask-result.js';
import { fieldName } from './password-fields.js';

/** A shorter value turns up everywhere, and would hold back every event. */
const SHORTEST_HELD = 4;

/** Masks a task's events and sends them. An event that shows a typed value waits until the field's type is known. */
export class EventMasker {
  /** The values still to be typed into fields of unknown type, by the step's position. */
  private readonly undecided = new Map<string, Redactor>();
  private readonly unknownFields = new Set<string>();
  private readonly held: RunEvent[] = [];

  constructor(
    private readonly spec: Spec,
    scope: Scope,
    private readonly redactor: Redactor,
    private readonly send: (event: RunEvent) => void | Promise<void>,
  ) {
    for (const { step, value: read, isUnreported } of collectPasswords(spec, scope, redactor)) {
      this.unknownFields.add(fieldName(spec, step));
      const value = read() ?? '';
      if (isUnreported || value.length < SHORTEST_HELD) continue;
      const finder = this.undecided.get(formatPosition(step.at)) ?? new Redactor();
      finder.add(value);
      this.undecided.set(formatPosition(step.at), finder);
    }
  }

  async emit(event: RunEvent): Promise<void> {
    if (event.type === 'step.ended' && event.step.status === 'passed') this.undecided.delete(event.step.at);
    // Copied, because a step's result keeps changing.
    this.held.push(structuredClone(event));
    await this.release();
  }

  /** Tells the run at once, unless the spec itself shows that the step types a password. */
  foundPassword(step: Step): Promise<void> | undefined {
    const field = fieldName(this.spec, step);
    if (!this.unknownFields.delete(field)) return undefined;
    return Promise.resolve(this.send({ type: 'password.found', spec: this.spec.path, field }));
  }

  /** Masks the values that may turn out to be passwords, in text that must be sent now. */
  readonly maskUndecided = (text: string): string =>
    [...this.undecided.values()].reduce((masked, value) => value.text(masked), text);

  /** Sends all held events. Call it when nothing more will be typed. */
  async flush(): Promise<void> {
    this.undecided.clear();
    await this.release();
  }

  private async release(): Promise<void> {
    const sending: unknown[] = [];
    for (let [next] = this.held; next; [next] = this.held) {
      const masked = mask(next, this.redactor);
      const text = this.undecided.size > 0 ? JSON.stringify(masked) : '';
      if ([...this.undecided.values()].some((value) => value.spans(text).length > 0)) break;
      this.held.shift();
      sending.push(this.send(masked));
    }
    await Promise.all(sending);
  }
}
