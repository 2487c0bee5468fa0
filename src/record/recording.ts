// The steps that have been recorded, and what the page showed after each.
import type { JsonObject } from '../core/json.js';
import type { RecordedStep, View } from '../core/recording.js';
import { type DraftStep, Passwords, written } from './spec-text.js';

export interface Step extends RecordedStep {
  /** For a check that the person added. */
  check?: JsonObject;
  /** What must hold at the end for the data that it saves. */
  accept?: JsonObject;
  /** What Node has learnt of it. A correction from the page keeps this. */
  learnt?: { verb?: string; options?: JsonObject };
}

/** What a tab showed, from `at` on. */
export interface TimedView extends View {
  at: number;
}

const NO_ACTION = ['expect', 'extract', 'tab', 'hover'];

export const isAction = ({ verb }: Step) => !NO_ACTION.includes(verb);

export class Recording {
  readonly views: TimedView[] = [];
  /** The password in an address. */
  readonly otherPasswords = new Map<string, string>();
  private all: Step[] = [];
  private readonly forgotten = new Set<string>();
  /** A password stays one after its step is forgotten or typed over. */
  private readonly typedPasswords = new Map<string, Step>();

  /** Without the clicks and Tab keys that only lead to the next step's element. */
  get steps(): Step[] {
    const isNeeded = (step: Step, index: number) => {
      if (!step.onlyFocuses) return true;
      const next = this.all.slice(index + 1).find((each) => !each.onlyFocuses || each.verb === 'click');
      if (step.verb === 'click')
        return next?.verb === 'press' || (next?.wasRevealed === true && next.verb !== 'fill');
      return next ? !next.target : this.all[index - 1]?.verb === 'fill';
    };
    return this.all.filter(isNeeded);
  }

  get lastAction(): Step | undefined {
    return this.all.findLast(isAction);
  }

  get passwords(): Passwords {
    const passwords = new Passwords();
    for (const [password, name] of this.otherPasswords) passwords.add(password, name);
    for (const { options, passwordField = '' } of this.typedPasswords.values())
      passwords.add(String(options?.with), passwordField);
    return passwords;
  }

  get typed(): string[] {
    const { passwords } = this;
    const texts = this.all.flatMap(({ verb, options, passwordField }) =>
      verb === 'fill' && passwordField === undefined ? String(options?.with).trim() : [],
    );
    return texts.filter((text) => text !== '' && !passwords.areIn(text)).reverse();
  }

  find(id: string): Step | undefined {
    return this.all.find((step) => step.id === id);
  }

  put(step: Step): void {
    if (step.passwordField !== undefined) this.typedPasswords.set(step.id, step);
    if (this.forgotten.has(step.id)) return;
    const known = this.find(step.id);
    // A field that is corrected before anything else is done is filled once.
    const previous = this.steps.at(-1);
    const isCorrection =
      !known &&
      /^(fill|select)$/.test(step.verb) &&
      previous?.verb === step.verb &&
      !!step.ref &&
      previous.ref === step.ref;
    if (isCorrection) this.drop(previous.id);
    for (const id of step.replaces ?? []) if (id !== step.id) this.drop(id);
    if (known) this.all[this.all.indexOf(known)] = { ...step, learnt: known.learnt };
    else this.all.push(step);
  }

  drop(id?: string): void {
    if (id === undefined) return;
    this.forgotten.add(id);
    this.all = this.all.filter((step) => step.id !== id);
  }

  /** One view is kept for each step and address. A notice is kept when it leaves. */
  noteView(view: TimedView): void {
    const last = this.views.at(-1);
    const isSameMoment = last && last.at >= (this.all.at(-1)?.at ?? 0) && last.url === view.url;
    if (isSameMoment) this.views[this.views.length - 1] = { ...view, notice: view.notice ?? last.notice };
    else this.views.push(view);
  }
}

export function draftOf(step: Step): DraftStep {
  const { target, value, check, learnt, doubt } = step;
  const verb = learnt?.verb ?? step.verb;
  const targets = Object.entries(step.targets ?? {}).map(([key, each]) => [key, written(each)]);
  const rest = { ...(!learnt?.verb && step.options), ...Object.fromEntries(targets), ...learnt?.options };
  const main = check ?? (target ? written(target) : value);
  const isBare = main === undefined && Object.keys(rest).length === 0;
  return { written: isBare ? verb : { [verb]: main ?? true, ...rest }, remark: doubt };
}
