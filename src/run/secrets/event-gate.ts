import type { RunEvent } from '../../core/events.js';
import { Redactor } from '../../core/secrets/redactor.js';
import { formatPosition } from '../../core/source.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import type { Scope } from '../../core/values/scope.js';
import { mask } from './mask.js';
import { fieldName } from './password-fields.js';
import { foreseePasswords } from './passwords.js';

/** A shorter value turns up everywhere, and would hold back every event. */
const SHORTEST_HELD = 4;

/** Masks a task's events and hands them on. Those that hold a value wait until its field has shown what it is. */
export class EventGate {
  /** What is still to be typed into fields of unknown kind, by the place of the step. */
  private readonly undecided = new Map<string, Redactor>();
  private readonly unproven = new Set<string>();
  private readonly held: RunEvent[] = [];

  constructor(
    private readonly spec: Spec,
    scope: Scope,
    private readonly redactor: Redactor,
    private readonly send: (event: RunEvent) => void | Promise<void>,
  ) {
    for (const { step, value: read, isUnseen } of foreseePasswords(spec, scope, redactor)) {
      this.unproven.add(fieldName(spec, step));
      const value = read() ?? '';
      if (isUnseen || value.length < SHORTEST_HELD) continue;
      const finder = this.undecided.get(formatPosition(step.at)) ?? new Redactor();
      finder.add(value);
      this.undecided.set(formatPosition(step.at), finder);
    }
  }

  async emit(event: RunEvent): Promise<void> {
    if (event.type === 'step.ended' && event.step.status === 'passed') this.undecided.delete(event.step.at);
    // A step's result goes on changing.
    this.held.push(structuredClone(event));
    await this.release();
  }

  /** Tells the run at once, unless the spec itself shows that the step types a password. */
  foundPassword(step: Step): Promise<void> | undefined {
    const field = fieldName(this.spec, step);
    if (!this.unproven.delete(field)) return undefined;
    return Promise.resolve(this.send({ type: 'password.found', spec: this.spec.path, field }));
  }

  /** Masks the values that may yet turn out to be passwords, in words that cannot wait to be sent. */
  readonly veil = (text: string): string =>
    [...this.undecided.values()].reduce((veiled, value) => value.text(veiled), text);

  /** Nothing more will be typed. */
  async open(): Promise<void> {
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
