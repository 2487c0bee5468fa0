import { isDeepStrictEqual } from 'node:util';
import { RequestLog } from '../browser/requests/request-log.js';
import type { JsonObject } from '../core/json.js';
import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import { Scope } from '../core/values/scope.js';
import { compile } from '../machine/compile.js';
import { type Advance, Stepper, type Stop } from '../machine/stepper.js';
import { collectPasswords } from '../run/secrets/collect-passwords.js';
import type { LiveTask } from '../run/task/live-task.js';
import { childrenOf, type Entry, entryFor, isPending } from './entry.js';
import { applyEdit, type Edit, entriesFor, type Level, varsOf, withEditedVars } from './position.js';
import type { Version } from './spec-files.js';

const stepsAndAccept = (spec: Spec) => compile(spec).states.map(({ step }) => step);

/** One pass through a spec on one page, a step at a time, while the spec is being edited. */
export class Walk {
  private levels: Level[];
  private readonly stepper: Stepper;
  /** Every version's scope shares these. */
  private readonly data: JsonObject = {};
  private readonly secrets: Record<string, string> = {};
  private spec: Spec;

  constructor(
    readonly task: LiveTask,
    version: Version,
  ) {
    this.spec = version.spec;
    this.stepper = new Stepper(task.context);
    this.levels = [levelFor(stepsAndAccept(version.spec), { scope: this.scopeFor(version), depth: 0 })];
  }

  /** The step that comes next, or the block whose round has ended. Undefined at the end. */
  get next(): Entry | undefined {
    return this.levels.findLast(({ entries }) => entries.some(isPending))?.entries.find(isPending);
  }

  /** The steps of the spec, and of the rounds that are under way. */
  get entries(): Entry[] {
    return this.levels.flatMap(({ entries }) => entries);
  }

  get scope(): Scope {
    return this.level.place.scope;
  }

  private get level(): Level {
    return this.levels.at(-1) as Level;
  }

  /** Where the walk would be in this version. `adopt` makes it so. */
  preview(version: Version): Edit {
    return applyEdit(this.levels, stepsAndAccept(version.spec), this.scopeFor(version));
  }

  adopt({ spec }: Version, { levels }: Edit): void {
    this.levels = levels;
    this.spec = spec;
    // The request log keeps these two lists for the whole task.
    const [{ hosts }, { ignored }] = [this.task.spec, this.task.context.browser.requests];
    hosts.push(...spec.hosts.filter((host) => !hosts.includes(host)));
    ignored.splice(0, ignored.length, ...new RequestLog(spec).ignored);
  }

  /** The person has said that the steps which are left are to be done. */
  forgetDeleted(): void {
    for (const level of this.levels) level.absent = level.absent.filter(({ isTyped }) => isTyped);
  }

  /** Makes this step and all after it steps to do. */
  goBackTo(entry: Entry): void {
    this.leaveRoundsInside(entry);
    const { entries } = this.level;
    for (const each of entries.slice(entries.indexOf(entry))) each.state = 'todo';
  }

  passOver(entry: Entry): void {
    this.leaveRoundsInside(entry);
    // One that has acted must stay known as such, or an edit would run it again.
    entry.state = entry.state === 'todo' ? 'skipped' : 'done';
  }

  /** Cuts the wait of a step short, if this version no longer has that step. */
  stopWaitingIfEdited(version: Version): void {
    const whole = this.next?.hashes.whole;
    const entries = this.preview(version).levels.flatMap((level) => level.entries);
    if (!entries.some(({ hashes }) => hashes.whole === whole)) this.stepper.stopWaiting();
  }

  /** Runs what is left of `next`. A block only begins its next round. */
  async run(entry: Entry): Promise<Stop> {
    this.leaveRoundsInside(entry);
    const { level } = this;
    const { step, state } = entry;
    const resumed = state === 'running' ? level.advance : undefined;
    const rest = state === 'unchecked' ? checksOf(step) : step;
    level.advance = resumed ?? this.stepper.begin(rest, level.place, step.verb === 'accept');
    const stop = await this.perform(level.advance, this.spec);
    entry.state = stateAfter(entry, stop);
    entry.hasPaged = stop.hasPaged;
    if (stop.hasPaged && entry.state === 'todo') entry.state = 'stuck';
    if (stop.mayHaveActed) this.forgetTyped();
    if (stop.round) {
      const scope = withEditedVars(stop.round.scope, step, level.place.scope);
      this.levels.push(levelFor(childrenOf(step), { ...stop.round, scope }));
    }
    return stop;
  }

  /** Runs a step that the person typed. If they then put it in the file, it is not done again. */
  async try(step: Step): Promise<Stop> {
    const entry = { ...entryFor(step, varsOf(this.scope)), isTyped: true };
    collectPasswords({ ...this.spec, steps: [step] }, this.scope, this.task.redactor);
    const stop = await this.runWhole(step, this.level.place, this.spec);
    entry.state = stateAfter(entry, stop);
    const { next } = this;
    if (entry.kind === 'reads' || entry.state === 'todo') return stop;
    if (next?.state !== 'running' && next?.hashes.action === entry.hashes.action)
      next.state = entry.state === 'done' && next.step.expect ? 'unchecked' : entry.state;
    else this.level.absent.push(entry);
    return stop;
  }

  /** Runs the spec's `finally`, also after Ctrl-C, and gives the step that failed. */
  async cleanUp(): Promise<Stop | undefined> {
    const { cleanup } = this.spec;
    const { place } = this.levels[0] as Level;
    const uninterrupted = new AbortController().signal;
    for (const step of cleanup) {
      const spec = { ...this.spec, failIf: [] };
      const stop = await this.runWhole(step, place, spec, step === cleanup.at(-1), uninterrupted);
      if (stop.error) return stop;
    }
    return undefined;
  }

  private runWhole(step: Step, place: Level['place'], spec: Spec, endsTask = false, signal?: AbortSignal) {
    return this.perform(this.stepper.begin(step, place, endsTask, true), spec, signal);
  }

  private perform(advance: Advance, spec: Spec, signal?: AbortSignal): Promise<Stop> {
    const { scope } = (this.levels[0] as Level).place;
    return this.task.withLimits(spec, scope, () => advance(scope), signal);
  }

  private leaveRoundsInside(entry: Entry): void {
    this.levels.splice(this.levels.findIndex(({ entries }) => entries.includes(entry)) + 1);
  }

  private forgetTyped(): void {
    for (const level of this.levels) level.absent = level.absent.filter(({ isTyped }) => !isTyped);
  }

  private scopeFor({ spec, settings }: Version): Scope {
    const { scope: first, redactor } = this.task;
    for (const name of spec.secrets) this.secrets[name] = settings.env[name] ?? '';
    for (const secret of Object.values(this.secrets)) redactor.add(secret);
    const values = {
      id: first.text('${task.id}'),
      today: first.today,
      row: first.row,
      secrets: this.secrets,
    };
    const scope = Scope.forTask(values, spec.vars).savingInto(this.data);
    collectPasswords(spec, scope, redactor);
    return scope;
  }
}

function levelFor(steps: Step[], place: Level['place']): Level {
  return { entries: entriesFor(steps, place.scope), absent: [], place };
}

function checksOf({ expect = [], at, timeout }: Step): Step {
  return { verb: 'expect', args: { expect }, at, timeout };
}

function stateAfter(
  { step, state, kind }: Entry,
  { round, error, results, mayHaveActed }: Stop,
): Entry['state'] {
  if (round) return 'running';
  if (!error) return results[0]?.status === 'skipped' ? 'skipped' : 'done';
  // The site refused an earlier step's write. Going on must not hide that.
  if (error.details.isEarlier) return 'stuck';
  if (state === 'unchecked') return state;
  if (step.expect?.some(({ at }) => isDeepStrictEqual(at, error.details.at))) return 'unchecked';
  // A control that could not be set is set to the same value by the next try.
  if (kind === 'sets') return results[0]?.phases.some(({ phase }) => phase === 'settle') ? 'stuck' : 'todo';
  return mayHaveActed || (state === 'running' && kind === 'acts') ? 'stuck' : 'todo';
}
