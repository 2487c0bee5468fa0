import type { PageElement } from '../browser/page/element.js';
import { startScreenshot, takeScreenshot } from '../browser/screenshots/screenshot.js';
import type { Deadline } from '../core/deadline.js';
import { EnvironmentError, type TaskError } from '../core/errors.js';
import type { LoggedRequest, RequestLogView } from '../core/requests/log.js';
import { toResult } from '../core/requests/messages.js';
import { ownRequests } from '../core/requests/own-requests.js';
import { isWrite } from '../core/requests/read-or-write.js';
import { refusalOf } from '../core/requests/request-outcome.js';
import type { CheckResult, Failure, Phase, RequestResult, Shot, StepResult } from '../core/results.js';
import { MASK } from '../core/secrets/redactor.js';
import { formatPosition } from '../core/source.js';
import { describeEntry, type Target } from '../core/target.js';
import { clip, counted } from '../core/text.js';
import { ifKnown, type Scope } from '../core/values/scope.js';
import type { Template } from '../core/values/template.js';
import { fallbackNote } from '../locate/find-element.js';
import type { Found } from '../locate/healing/healer.js';
import { behaviourOf } from '../verbs/index.js';
import type { State } from './compile.js';
import type { TaskContext } from './task-context.js';
import type { Effect } from './transition.js';

/** Where a step runs among its task's loops and sub-flows. */
export interface Place {
  depth: number;
  /** The round of the enclosing loop, from 1. */
  number?: number;
}

/** A page in one of these states would only keep a screenshot waiting. */
const NO_SCREENSHOT = ['PAGE_FROZEN', 'BROWSER_ERROR', 'INTERRUPTED'];

const MAX_INPUT_LENGTH = 2000;

export function toFailure({ code, message, details: { at, expected, actual } }: TaskError): Failure {
  return { code, message, at: at && formatPosition(at), source: at?.source, expected, actual };
}

/** Writes down what one step does, for the reports. */
export class StepRecord {
  readonly result: StepResult;
  /** Whether the model chose the step's element, in this run. */
  isModelsChoice = false;
  /** Its number in the request log. */
  readonly number: number;
  private readonly began = performance.now();
  private phaseBegan = this.began;
  private isRetrying = false;
  private readonly input?: Template[];

  constructor(
    { id, name, step }: State,
    private readonly scope: Scope,
    { depth, number }: Place,
    private readonly task: TaskContext,
  ) {
    const at = formatPosition(step.at);
    this.input = behaviourOf(step).input?.(step.args);
    this.number = task.browser.requests.newStep(task.isLoginFile ? undefined : id);
    this.result = {
      name: clip(scope.label(name)),
      status: 'error',
      ms: 0,
      via: step.planned?.via ?? 'spec',
      id,
      depth,
      round: number,
      at,
      phases: [],
    };
  }

  enter(phase: Phase): void {
    this.task.browser.requests.step = this.number;
    // A loop comes back to `act` after each round.
    if (phase === 'act' && this.result.phases.at(-1)?.phase === 'act' && !this.isRetrying) return;
    // Only after the action is it known whether the field takes a password.
    if (phase === 'settle') this.noteInput();
    this.isRetrying = false;
    this.closePhase();
    this.result.phases.push({ phase, ms: 0 });
    this.task.reporting.add(() => this.task.onPhase(this.result, phase));
  }

  retry(error: TaskError): void {
    this.isRetrying = true;
    this.result.retried = [...(this.result.retried ?? []), error.message];
    this.result.checks = undefined;
  }

  note(note: string): void {
    this.result.notes = [...new Set(this.result.notes).add(note)];
  }

  noteFallback(note: string): void {
    this.result.via = 'fallback';
    this.note(note);
  }

  located(written: Target, found: Found): void {
    if (found.healing) {
      this.result.via = found.healing.via;
      this.note(found.healing.note);
      this.isModelsChoice = found.healing.byModel;
      return;
    }
    const entries = written.map((request) => this.scope.label(describeEntry(request)));
    this.result.chain = { entries, winner: found.winner };
    if (found.winner > 0) this.result.via = 'fallback';
    else if (found.fellBack) this.noteFallback(this.scope.label(fallbackNote(written, found) ?? ''));
  }

  addRequests(requests: RequestResult[]): void {
    this.result.requests = [...(this.result.requests ?? []), ...requests];
  }

  addChecks(checks: CheckResult[]): void {
    if (checks.length > 0) this.result.checks = [...(this.result.checks ?? []), ...checks];
  }

  /** A click's target may not outlive the click. */
  async screenshotBefore(element: PageElement, deadline: Deadline): Promise<void> {
    // Only once: during a second screenshot the page could re-render the element again.
    if (!this.capturesEveryStep || this.result.shot) return;
    const hasScrolled = await element.call(deadline, 'reveal');
    // The last step's screenshot was taken while this one found its target.
    await this.tryScreenshot('before', element, !hasScrolled);
  }

  /** The screenshot and the wait for the page both need its next frame, so on a plain page they share one. */
  startScreenshot(): void {
    const { browser, screenshots } = this.task;
    if (this.capturesEveryStep && !this.result.shot && browser.tab.settler.isPlain)
      startScreenshot(browser.tab, screenshots.isHeavy);
  }

  async screenshot(moment: Shot['moment'], element?: PageElement, how = {}): Promise<void> {
    const screenshot = await takeScreenshot(this.task.browser.tab, element, how);
    const { width, height, target } = screenshot;
    this.result.shot = { path: await this.task.screenshots.save(screenshot), width, height, moment, target };
  }

  async end(
    ending: Extract<Effect, { type: 'end' }>,
    { element, isLeaf, mayReuse }: { element?: PageElement; isLeaf: boolean; mayReuse: boolean },
  ): Promise<void> {
    const { result, task } = this;
    const error = ending.status === 'failed' ? ending.error : undefined;
    this.closePhase();
    result.ms = Math.round(performance.now() - this.began);
    result.status = error?.status ?? ending.status;
    result.error = error && toFailure(error);
    const { page, navigation } = task.browser.tab;
    // The browser's error page has an address of its own, which says nothing.
    result.url = navigation.loaded.failure ? navigation.loaded.url : page.url();
    if (ending.status === 'skipped') this.note(ending.reason);
    for (const note of task.browser.takeNotes()) this.note(note);

    const wantsScreenshot = error
      ? task.settings.screenshots !== 'off' && !NO_SCREENSHOT.includes(error.code)
      : this.capturesEveryStep && ending.status === 'passed' && !result.shot && result.url !== 'about:blank';
    const isDue = wantsScreenshot && isLeaf && task.browser.hasPage && !navigation.pending;
    task.reporting.add(async () => {
      if (isDue) await this.tryScreenshot('after', element, mayReuse && !error);
      task.onStepEnd(result);
    });
    // The next step may look for its target meanwhile, but whatever follows a failure may change the page.
    if (error) await task.reporting.done();
  }

  /** Fails a step whose write was refused after the step had ended. */
  failLate(error: TaskError): void {
    this.result.status = error.status;
    this.result.error = toFailure(error);
  }

  private noteInput(): void {
    const texts = ifKnown(() => this.input?.map((template) => this.scope.text(template)));
    if (!texts) return;
    const masked = texts
      .map((text) => (this.task.redactor.text(text).includes(MASK) ? MASK : text))
      .join(', ');
    // A part of a long text could hold a part of a secret that is found later.
    this.result.input =
      masked.length > MAX_INPUT_LENGTH ? `(${counted(masked.length, 'character')})` : masked;
  }

  private get capturesEveryStep(): boolean {
    return this.task.settings.screenshots === 'auto' || this.task.settings.screenshots === 'all';
  }

  /** A screenshot that could not be taken changes no verdict. One that could not be written stops the run. */
  private async tryScreenshot(
    moment: Shot['moment'],
    element?: PageElement,
    mayReuse = false,
  ): Promise<void> {
    const isCoarse = this.task.screenshots.isHeavy && !this.result.error;
    await this.screenshot(moment, element, { isCoarse, mayReuse }).catch((error) => {
      if (error instanceof EnvironmentError) throw error;
    });
  }

  private closePhase(): void {
    const [last, now] = [this.result.phases.at(-1), performance.now()];
    if (last) last.ms = Math.round(now - this.phaseBegan);
    this.phaseBegan = now;
  }
}

const MAX_LISTED = 30;

const rankOf = (request: LoggedRequest) => (refusalOf(request) ? 0 : 2) + (isWrite(request) ? 0 : 1);

/** Gives each step its requests, for the reports. If there are too many, refusals and writes are kept first. */
export function listRequests(records: StepRecord[], log: RequestLogView): void {
  const byStep = new Map(records.map(({ number }) => [number, [] as LoggedRequest[]]));
  const isWorthListing = (request: LoggedRequest) =>
    !/^(script|style)$/.test(request.kind) || !!refusalOf(request);
  for (const request of ownRequests(log, isWorthListing)) byStep.get(request.step)?.push(request);
  for (const { number, result } of records) {
    const all = byStep.get(number) ?? [];
    if (all.length === 0) continue;
    const kept = all.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_LISTED);
    result.requests = [...kept.sort((a, b) => a.began - b.began).map(toResult), ...(result.requests ?? [])];
    if (all.length > kept.length) result.moreRequests = all.length - kept.length;
  }
}
