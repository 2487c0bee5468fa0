// The planner's loop: show the page, ask what next, take those steps, and look again.

import { Gone } from '../browser/page/errors.js';
import { type Digest, takeDigest } from '../browser/queries/digest.js';
import { isWebOrFile } from '../core/addresses.js';
import { TaskError } from '../core/errors.js';
import type { Via } from '../core/results.js';
import { clip, counted, quoted } from '../core/text.js';
import type { TaskModel } from '../model/index.js';
import { askPlan, type PlanAnswer } from '../model/plan.js';
import type { Rounds } from '../steps/definition.js';
import { emptyFields, forgottenClick, namedIn } from './hints.js';
import { lacksResult } from './is-done.js';
import type { PlanRunner } from './plan-runner.js';
import { planTraitsOf } from './planned-step.js';
import { type ProposedStep, toProposedStep } from './proposals.js';

export interface PlanRequest {
  via: Via;
  /** Narrows the task to one part of it. */
  focus?: string;
  /** The part is done with the first step that has this verb. */
  endsWith?: string;
  /** Why the task is not done, though the model says so. */
  whyNotDone?(): Promise<string | undefined>;
  /** After steps that the model does not call the last. */
  afterSteps?(): Promise<void>;
}

interface Shortfall {
  /** For the model. */
  advice: string;
  error: TaskError;
}

const MAX_FAILURES_IN_A_ROW = 3;
const MAX_NOTES = 6;
const NOT_FINISHED = 'The task is not finished yet. Give the steps that are still missing.';
const NOT_READ = 'The task asks for data. Go to the page that has it, and use "extract" or "extract-list".';

const TO_NEW_TAB: ProposedStep = {
  planned: { do: 'tab', with: 'last' },
  description: 'go to the new tab',
  isLockable: true,
};

export class Planner {
  private readonly notes: string[] = [];

  constructor(
    private readonly runner: PlanRunner,
    private readonly model: TaskModel,
  ) {}

  /** Plans until the request is met. Returns the last failure after three in a row, and throws if the model gives up. */
  async *plan(request: PlanRequest): Rounds<TaskError | undefined> {
    const { via, focus, endsWith } = request;
    const { runner } = this;
    let failures = 0;
    let shortfall: Shortfall | undefined;
    for (;;) {
      const { answer, digest } = await this.ask([focus, shortfall?.advice].filter(Boolean).join('\n'));
      const objection = this.takeReview(answer);
      const reason = answer.note ? ` ("${clip(answer.note, 300)}")` : '';
      if (answer.impossible)
        throw new TaskError('PLAN_FAILED', `The model says that this cannot be done${reason}.`);
      if (answer.steps.length === 0 && objection) throw objection;
      // It has been told that something is missing, and has nothing to add.
      if (answer.steps.length === 0 && shortfall) {
        if (request.whyNotDone) throw shortfall.error;
        return shortfall.error;
      }

      const { proposals, refused } = await this.resolveSteps(answer, digest);
      const end = endsWith ? proposals.findIndex(({ planned }) => planned.do === endsWith) + 1 : 0;
      const { taken, failure } = yield* this.takeAll(end > 0 ? proposals.slice(0, end) : proposals, via);
      if (end > 0 && taken === end) return undefined;

      const stepError = failure ?? (taken === proposals.length ? refused : undefined);
      if (stepError && stepError === refused) runner.history.push(`A step was refused: ${stepError.message}`);
      const hasEnded =
        !stepError && taken === proposals.length && (answer.finished || proposals.length === 0);
      if (!hasEnded && !stepError) await request.afterSteps?.();
      shortfall = hasEnded ? await this.shortfallOf(request, answer, digest, reason) : undefined;
      if (hasEnded && !shortfall) return undefined;
      const error = stepError ?? shortfall?.error;
      failures = !error ? 0 : taken > 0 && hasEnded ? 1 : failures + 1;
      if (failures === MAX_FAILURES_IN_A_ROW) return error;
    }
  }

  /** Each answer reviews the steps before it. Gives the model's no, if it said that. */
  private takeReview({ asks, worked, note }: PlanAnswer): TaskError | undefined {
    const { runner } = this;
    runner.asks.add(asks);
    const { steps = [], submits = false } = runner.unreviewed ?? {};
    // Only the judge can take back a no of its own.
    if (!runner.objection) runner.unreviewed = undefined;
    if (worked || steps.length === 0) return undefined;
    const message = `The model judged that ${steps.join(', then ')} did not work${note ? `: ${clip(note, 300)}` : '.'}`;
    runner.context.report.note(message);
    runner.dispute = { why: message, submits };
    return new TaskError('PLAN_FAILED', message);
  }

  /** Why the model may not stop here, if it may not. */
  private async shortfallOf(
    { endsWith, whyNotDone }: PlanRequest,
    { finished }: PlanAnswer,
    digest: Digest,
    reason: string,
  ): Promise<Shortfall | undefined> {
    const { runner } = this;
    const { sentence, history, context } = runner;
    const forgotten =
      whyNotDone && forgottenClick(sentence.trusted, digest.controls, history, context.task.verbs);
    if (forgotten) {
      const advice = `The task says to click ${quoted(forgotten)}, and no step has.`;
      return { advice, error: new TaskError('PLAN_FAILED', advice) };
    }
    const unchecked = finished && !endsWith ? undefined : 'It gave no step.';
    const why = whyNotDone && (finished || history.length > 0) ? await whyNotDone() : unchecked;
    if (why === undefined) return undefined;
    return {
      // Never the check's own words: a model could make them appear without doing the task.
      advice: whyNotDone && lacksResult(runner) ? NOT_READ : NOT_FINISHED,
      error: new TaskError(
        'PLAN_FAILED',
        `The model ${finished ? 'said that it had finished' : 'gave up'}${reason}. ${why}`,
      ),
    };
  }

  /** Shows more of the page for as long as the model asks and there is more. */
  private async ask(advice: string): Promise<{ answer: PlanAnswer; digest: Digest }> {
    const { runner, notes } = this;
    const { tab } = runner.context.browser;
    const task = runner.sentence.text;
    const shown: string[] = [];
    const settling = runner.newDeadline();
    await tab.settler.beforeRead(settling.within(settling.left / 3));
    await runner.context.closePopups();
    for (let about = `${task} ${advice}`; ; ) {
      const { answer, digest } = await this.model.refitting(async () => {
        const request = { about, shown, follows: shown.length === 0, room: this.model.pageRoom };
        const digest = await takeDigest(tab, request, runner.newDeadline());
        const page = { url: clip(tab.page.url()), digest: digest.text };
        const answer = await askPlan(this.model, {
          task,
          menu: this.menu(digest),
          page,
          named: namedIn(task, digest.controls),
          empty: emptyFields(task, digest.controls),
          history: runner.history,
          notes,
          advice,
        });
        return { answer, digest };
      });
      runner.turn++;
      if (answer.note && !notes.includes(clip(answer.note))) notes.push(clip(answer.note));
      notes.splice(0, notes.length - MAX_NOTES);

      const [first] = answer.steps;
      if (first?.verb !== 'more' || digest.refs.every((ref) => shown.includes(ref)))
        return { answer, digest };
      shown.push(...digest.refs);
      about = first.text || first.name || task;
    }
  }

  private menu({ omitted, controls }: Digest): Record<string, string> {
    const { task } = this.runner.context;
    const verbs = [...task.verbs]
      .sort(([, a], [, b]) => (a.plan?.rank ?? task.verbs.size) - (b.plan?.rank ?? task.verbs.size))
      .flatMap(([verb, { plan }]) => {
        const isOffered =
          plan?.isOffered?.(task.settings) !== false && (!plan?.readsResult || this.runner.result);
        return plan?.help && isOffered ? [[verb, plan.help], ...Object.entries(plan.variants ?? {})] : [];
      });
    return Object.fromEntries([
      ...verbs,
      ...(controls.some(({ role }) => role === 'canvas')
        ? [['look', 'click what "text" describes in a canvas']]
        : []),
      ...(omitted > 0 ? [['more', 'show the rest of this page, looking for "text"']] : []),
    ]);
  }

  /** Turns control numbers into targets now, before the page changes. */
  private async resolveSteps(
    { steps }: PlanAnswer,
    digest: Digest,
  ): Promise<{ proposals: ProposedStep[]; refused?: TaskError }> {
    const { sentence, context } = this.runner;
    const proposals: ProposedStep[] = [];
    for (const proposal of steps) {
      try {
        proposals.push(await toProposedStep(proposal, digest, sentence, context, this.runner.newDeadline()));
      } catch (error) {
        if (error instanceof Gone)
          return { proposals, refused: new TaskError('TARGET_NOT_FOUND', 'The control has left the page.') };
        if (error instanceof TaskError && error.status === 'failed') return { proposals, refused: error };
        throw error;
      }
    }
    return { proposals };
  }

  /** Stops at a failure, and at a new page, which the rest were not planned for. */
  private async *takeAll(
    proposals: ProposedStep[],
    via: Via,
  ): Rounds<{ taken: number; failure?: TaskError }> {
    const { browser, spec, task } = this.runner.context;
    const [tab, loaded] = [browser.tab, browser.tab.navigation.loaded];
    for (const [taken, proposed] of proposals.entries()) {
      const onlyReads = task.verbs.get(proposed.planned.do)?.effect === 'none';
      if (!onlyReads && (browser.tab !== tab || tab.navigation.loaded !== loaded)) return { taken };
      const count = task.state.plannedSteps;
      if (count === spec.limits.steps)
        throw new TaskError(
          'STEP_LIMIT',
          `The task was not done after ${counted(count, 'planned step')} (limits.steps).`,
        );
      task.state.plannedSteps++;
      const failure = yield* this.runner.take(proposed, via);
      if (failure) return { taken, failure };
      const deadline = this.runner.newDeadline();
      while (browser.tabs.isOpening && (await deadline.poll()));
      const urls = browser.tabs.sinceAction.flatMap((each) => (each === browser.tab ? [] : each.page.url()));
      const opened = urls.some((url) => this.runner.permissions.allows(url) && isWebOrFile(url));
      if (opened && planTraitsOf(proposed.planned, task.verbs).intent === 'click')
        yield* this.runner.take(TO_NEW_TAB, via);
    }
    return { taken: proposals.length };
  }
}
