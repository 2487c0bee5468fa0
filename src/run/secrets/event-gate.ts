// What is typed into a password field is a secret, also in all that is reported before it is typed.

import type { RunEvent } from '../../core/events.js';
import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import { Redactor } from '../../core/redact.js';
import type { Session } from '../../core/session.js';
import { formatPosition } from '../../core/source.js';
import type { Spec, Step, Subflow, Template } from '../../core/spec.js';
import type { Target } from '../../core/target.js';
import type { Scope } from '../../core/values/scope.js';
import { ifKnown } from '../../spec/hosts.js';
import { behaviourOf } from '../../steps/index.js';
import { mask } from './mask.js';

const PASSWORD =
  /(password|passwd|passphrase|pwd|\bpw|密码)([\W_]*(confirm\w*|again|field|input|box|\d))?[\s"'\]:：*]*$/i;

/** A shorter value turns up everywhere, and would hold back every event. */
const SHORTEST_HELD = 4;

interface Args {
  fill?: Target;
  with?: Template;
  totp?: Template;
  flow?: Subflow;
  vars?: JsonObject;
  session?: Session;
}

function passwordsIn(value: Json | undefined, name = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => passwordsIn(item, name));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, item]) => passwordsIn(item, key));
  return typeof value === 'string' && PASSWORD.test(name) ? [value] : [];
}

/** Masks a task's events and hands them on. Those that hold a value wait until its field has shown what it is. */
export class EventGate {
  /** What is still to be typed into fields of unknown kind, by the place of the step. */
  private readonly undecided = new Map<string, Redactor>();
  private readonly held: RunEvent[] = [];

  constructor(
    spec: Spec,
    scope: Scope,
    private readonly redactor: Redactor,
    private readonly send: (event: RunEvent) => void | Promise<void>,
  ) {
    this.foresee([...spec.steps, ...spec.cleanup], scope);
  }

  async emit(event: RunEvent): Promise<void> {
    if (event.type === 'step.ended' && event.step.status === 'passed') this.undecided.delete(event.step.at);
    // A step's result goes on changing.
    this.held.push(structuredClone(event));
    await this.release();
  }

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

  /** A field or a var that is named as a password needs no proof. */
  private foresee(steps: Step[], scope: Scope, isLogin = false): void {
    for (const password of passwordsIn(ifKnown(() => scope.vars))) this.redactor.add(password);
    for (const step of steps) {
      const { fill, with: typed, totp, flow, vars = {}, session } = step.args as Args;
      const behaviour = behaviourOf(step);
      const inside = (passed: JsonObject, file: Subflow) =>
        ifKnown(() => scope.withVars(passed, file.vars)) ?? scope;
      if (session?.login) this.foresee(session.login.steps, inside(session.vars ?? {}, session.login), true);
      if ('children' in behaviour)
        this.foresee(behaviour.children(step.args), flow ? inside(vars, flow) : scope, isLogin);
      const value = (fill && ifKnown(() => scope.text(totp ?? typed ?? ''))) ?? '';
      if (totp || fill?.some((entry) => PASSWORD.test(entry.name ?? entry.value))) this.redactor.add(value);
      else if (value.length >= SHORTEST_HELD && !isLogin) {
        const finder = this.undecided.get(formatPosition(step.at)) ?? new Redactor();
        finder.add(value);
        this.undecided.set(formatPosition(step.at), finder);
      }
    }
  }
}
