import { Deadline, Wakeup } from '../core/deadline.js';
import { messageOf, TaskError, UsageError } from '../core/errors.js';
import type { Step } from '../core/step.js';
import { MISSING_TARGET_MS } from '../core/waits/debugging.js';
import { portableHash } from '../lock/spec-contents.js';
import { toFailure } from '../machine/step-record.js';
import type { Stop } from '../machine/stepper.js';
import { formatProblems } from '../report/index.js';
import { maskError, maskMessage } from '../run/secrets/mask-error.js';
import { mask } from '../run/secrets/mask-result.js';
import type { LiveTask } from '../run/task/live-task.js';
import { BARE_VERBS } from '../spec/schema/vocabulary.js';
import type { Entry } from './entry.js';
import { stepAt } from './lines.js';
import { advice, editLines, failureLines, HELP, listLines, nameOf, placeOf, stepLines } from './messages.js';
import { pickTarget } from './pick.js';
import type { Edit } from './position.js';
import { Prompt } from './prompt.js';
import type { SpecFiles, Version } from './spec-files.js';
import { Walk } from './walk.js';

export type Ending = 'failed' | 'unproven' | 'interrupted';

interface Setup {
  files: SpecFiles;
  newTask(version: Version): Promise<LiveTask>;
  /** For screenshots and downloads. */
  dir: string;
  row: number;
  signal: AbortSignal;
}

/** How far to run. With neither, to a failure or the end. */
interface Goal {
  isOneStep?: boolean;
  before?: Step;
}

/** Decides when steps run: it answers saves, commands and failures. */
export class Session {
  private readonly news = new Wakeup();
  private readonly prompt = new Prompt(() => this.news.notify());
  private walk: Walk;
  /** Set while steps are to run. */
  private goal?: Goal;
  /** The person stopped the steps, so a save does not start them. */
  private isStepping = false;
  /** The latest save, until it has been dealt with. */
  private saved?: Promise<Version>;
  private hasMistakes = false;
  /** `version` has an edit that waits for the person's word. */
  private isHeld = false;
  private hasFailed = false;
  /** The places of steps that were left out, or whose write failed after they had passed. */
  private readonly gaps = new Set<string>();
  private isOver = false;

  constructor(
    private readonly setup: Setup,
    private version: Version,
    task: LiveTask,
  ) {
    this.walk = new Walk(task, version);
  }

  async run(stopBefore?: Step): Promise<Ending> {
    const { files, signal } = this.setup;
    const stopWatching = files.watch(() => this.onSave());
    signal.addEventListener('abort', () => this.news.notify());
    try {
      await this.open(stopBefore);
      while (!this.isOver && !signal.aborted && !this.isClosed)
        await this.turn().catch((error) => this.explain(error));
      if (this.isClosed && !signal.aborted) this.say('The browser was closed, so the session has ended.');
      await this.close();
      this.say(`A debug session is never a pass. To prove the spec, run: taskrun ${this.version.spec.path}`);
      return signal.aborted ? 'interrupted' : this.hasFailed ? 'failed' : 'unproven';
    } finally {
      stopWatching();
      this.prompt.close();
    }
  }

  private get isClosed(): boolean {
    return this.walk.task.tab.page.isClosed();
  }

  private async turn(): Promise<void> {
    if (this.saved) return this.readSave(this.saved);
    if (this.setup.files.isChanging) return this.waitForNews();
    if (this.goal) return this.runNext(this.goal);
    const line = this.prompt.lines.shift();
    if (line !== undefined) return this.obey(line);
    this.isOver = this.prompt.hasEnded;
    this.prompt.ask();
    if (!this.isOver) await this.waitForNews();
  }

  private async waitForNews(): Promise<void> {
    const { page } = this.walk.task.tab;
    const wake = () => this.news.notify();
    page.once('close', wake);
    await this.news.next;
    page.off('close', wake);
  }

  private async open(stopBefore?: Step): Promise<void> {
    const { task } = this.walk;
    const { path, rows } = this.version.spec;
    this.say(`Debugging ${path}${rows ? `, row ${this.setup.row}` : ''}. Type \`help\` for the commands.`);
    await task.open({
      patience: MISSING_TARGET_MS,
      onWait: ({ name, waitsFor }) => this.say(`… ${name}: waiting for ${waitsFor}`),
      onStepEnd: (result) => this.say(stepLines(result)),
    });
    this.goal = { before: stopBefore };
  }

  private async close(): Promise<void> {
    if (!this.isClosed) this.tellFailure(await this.walk.cleanUp());
    else if (this.version.spec.cleanup.length > 0) this.say('The steps of `finally` could not run.');
    await this.walk.task.close();
  }

  private async runNext(goal: Goal): Promise<void> {
    const entry = this.walk.next;
    if (!entry) return this.stop(this.endLine());
    if (entry.state === 'stuck') return this.stop(advice(entry));
    if (goal.before && entry.state !== 'running' && placeOf(goal.before) === placeOf(entry.step))
      return this.pause();
    const { state } = entry;
    const stop = await this.walk.run(entry);
    if (this.isClosed || this.setup.signal.aborted) return;
    this.hasFailed = this.tellFailure(stop);
    const { isEarlier, at } = stop.error?.details ?? {};
    if (isEarlier && at) this.gaps.add(placeOf({ at }));
    if (!stop.error && state === 'todo') this.gaps.delete(placeOf(entry.step));
    if (stop.error) this.stop(advice(entry));
    else if (goal.isOneStep && !stop.round && state !== 'running') this.pause();
  }

  private stop(message: string): void {
    this.goal = undefined;
    this.isStepping = false;
    this.say(message);
  }

  private pause(): void {
    const { next } = this.walk;
    this.stop(next ? `Paused before ${nameOf(next.step)}.` : this.endLine());
    this.isStepping = next !== undefined;
  }

  private endLine(): string {
    const how =
      this.gaps.size > 0
        ? `but not every step has passed as written (${[...this.gaps].join(', ')})`
        : 'and the checks hold';
    return `Reached the end, ${how}. The page stays open.`;
  }

  private tellFailure(stop?: Stop): boolean {
    if (!stop?.error) return false;
    // Masked before it is laid out, which may cut a secret in two.
    const failure = mask(toFailure(stop.error), this.walk.task.redactor);
    this.say(failureLines(failure.code, failure, stop.results, this.setup.dir));
    return true;
  }

  private onSave(): void {
    this.saved = this.setup.files.load();
    // `readSave` tells of a mistake.
    this.saved.then((version) => this.goal && this.walk.stopWaitingIfEdited(version)).catch(() => {});
    this.news.notify();
  }

  private async readSave(saved: Promise<Version>): Promise<void> {
    const version = await saved.catch((error: unknown) => ({ error }));
    if (this.saved !== saved) return;
    this.saved = undefined;
    this.hasMistakes = 'error' in version;
    if ('error' in version) {
      this.explain(version.error);
      this.isStepping ||= this.goal?.before !== undefined;
      this.goal = undefined;
      return this.say('The spec cannot be read as it is, so nothing was run. Mend it, and save again.');
    }
    const fixed = ({ spec: { browser, rows } }: Version) => portableHash([browser, rows?.source], 16);
    if (fixed(version) !== fixed(this.version))
      this.say('The change to `browser` or `rows` needs a `restart`.');
    this.version = version;
    const edit = this.walk.preview(version);
    this.say([`Read ${version.spec.path} again.`, ...editLines(edit)].join('\n'));
    const [conflict] = conflictsIn(edit);
    this.isHeld = conflict !== undefined;
    if (conflict) {
      const { file, line } = conflict.at;
      const from = file === version.spec.path ? line : placeOf(conflict);
      this.goal = undefined;
      return this.say(
        `Nothing was run. Type \`continue\` to go on from where the page is, \`from ${from}\` to do the steps from there on this page, or \`restart\`.`,
      );
    }
    this.walk.adopt(version, edit);
    // The line to stop at may now be another step's.
    if (this.isStepping || this.goal?.before) this.pause();
    else this.goal ??= {};
  }

  private async obey(line: string): Promise<void> {
    const [, word = '', place = ''] = /^(\S+)\s*(.*)$/.exec(line) ?? [];
    const commands: Record<string, () => unknown> = {
      continue: () => this.go({}),
      step: () => this.go({ isOneStep: true }),
      until: () => this.go({ before: stepAt(place, this.version.spec) }),
      retry: () => this.retry(),
      from: () => this.from(place),
      skip: () => this.skip(),
      restart: () => this.restart(place),
      pick: () => this.pick(),
      list: () => this.say(listLines(this.walk.entries, this.walk.next)),
      data: () =>
        this.say(JSON.stringify(mask({ data: this.walk.scope.data }, this.walk.task.redactor).data, null, 2)),
      help: () => this.say(HELP),
      quit: () => (this.isOver = true),
    };
    const name = { c: 'continue', s: 'step', q: 'quit', exit: 'quit' }[word] ?? word;
    const takesPlace = ['until', 'from', 'restart'].includes(name);
    if (Object.hasOwn(commands, name) && (takesPlace || !place)) await commands[name]?.();
    // Other plain words would be a sentence for the model to act on, when they may be a misspelt command.
    else if (line.includes(':') || BARE_VERBS.includes(line)) await this.try(line);
    else throw new UsageError('That is neither a command nor a step, such as `click: Save`. Type `help`.');
  }

  /** The person has asked for steps to run, so an edit that was held is taken as it is. */
  private acceptEdit(): void {
    if (this.hasMistakes) throw new UsageError('The spec has a mistake. Mend it, and save again.');
    if (this.isHeld) {
      const edit = this.walk.preview(this.version);
      for (const step of conflictsIn({ ...edit, swap: undefined })) this.gaps.add(placeOf(step));
      this.walk.adopt(this.version, edit);
    }
    this.isHeld = false;
    this.walk.forgetDeleted();
  }

  private go(goal: Goal): void {
    this.acceptEdit();
    this.goal = goal;
  }

  private retry(): void {
    this.go({});
    const { next } = this.walk;
    if (next && next.state !== 'running') next.state = 'todo';
  }

  private from(place: string): void {
    const step = stepAt(place, this.version.spec);
    const find = (entries: Entry[]) => entries.find((entry) => placeOf(entry.step) === placeOf(step));
    if (!find(this.walk.preview(this.version).levels.flatMap(({ entries }) => entries)))
      throw new UsageError(
        `${nameOf(step)} is in a loop or sub-flow that is not running. Give the line where that begins.`,
      );
    this.go({});
    this.walk.goBackTo(find(this.walk.entries) as Entry);
  }

  private skip(): void {
    this.acceptEdit();
    const { next } = this.walk;
    if (next) {
      this.gaps.add(placeOf(next.step));
      this.walk.passOver(next);
    }
    if (this.isStepping) this.pause();
    else this.goal = {};
  }

  private async restart(place: string): Promise<void> {
    this.acceptEdit();
    const stopBefore = place ? stepAt(place, this.version.spec) : undefined;
    const task = await this.setup.newTask(this.version);
    await this.close();
    this.walk = new Walk(task, this.version);
    this.gaps.clear();
    this.hasFailed = false;
    await this.open(stopBefore);
  }

  private async try(line: string): Promise<void> {
    const step = await this.setup.files.readStep(line, this.version.settings);
    this.tellFailure(await this.walk.try(step));
  }

  private async pick(): Promise<void> {
    const { spec, settings } = this.version;
    if (!settings.headed && !settings.cdp)
      throw new UsageError('There is no window to point in. Start with --headed or --cdp.');
    const { tab } = this.walk.task;
    await tab.page.bringToFront();
    if (this.prompt.lines.length > 0 || this.prompt.hasEnded) return this.say('Nothing was picked.');
    const picking = pickTarget(tab, () => new Deadline(spec.limits.step, this.setup.signal));
    const outcome = picking.catch((error) => `Nothing was picked: ${messageOf(error).split('\n')[0]}`);
    this.say('Click an element in the browser, or press Enter here to cancel.');
    const picked = await Promise.race([outcome, this.waitForNews()]);
    if (!picked) await tab.page.cancelPickLocator().catch(() => {});
    this.say(picked ?? 'Nothing was picked.');
  }

  /** A mistake in a command or a file must not cost the person their page. */
  private explain(thrown: unknown): void {
    const error = maskError(thrown, this.walk.task.redactor);
    if (error instanceof UsageError) this.say(formatProblems(error.problems));
    else if (error instanceof TaskError && this.walk.task.context.browser) this.stop(error.message);
    else throw error;
  }

  private say(text: string): void {
    this.prompt.print(maskMessage(text, this.walk.task.redactor));
  }
}

/** The steps that the person must decide about. One that has only moved needs no decision. */
function conflictsIn({ remarks, swap }: Edit): Step[] {
  const steps = remarks.filter(({ why }) => why !== 'moved' && why !== 'typed').map(({ step }) => step);
  return swap ? [...steps, swap.added] : steps;
}
