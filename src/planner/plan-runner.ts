// Takes planned steps one at a time, within their permissions, and keeps what the model and the lock need to know of them.

import { NavigationGuard } from '../browser/context/navigation-guard.js';
import { retryIfGone } from '../browser/page/errors.js';
import { pageLines } from '../checks/evidence.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { PlannedStep } from '../core/plan.js';
import { sentSince } from '../core/requests/refused-writes.js';
import type { Via } from '../core/results.js';
import { clip, hasPhrase } from '../core/text.js';
import type { Use } from '../injected/digest/uses.js';
import { plannedKey, stepKey } from '../lock/index.js';
import type { StepContext } from '../steps/context.js';
import type { Rounds } from '../steps/definition.js';
import { Permissions } from './permissions.js';
import { planTraitsOf, toStep } from './planned-step.js';
import type { ProposedStep } from './proposals.js';
import { type PageState, RepeatGuard, readPageState } from './repeat-guard.js';
import type { Sentence } from './sentence.js';

/** After these, a step that sent something may or may not have taken effect. */
const UNCLEAR = ['HTTP_ERROR', 'TIMEOUT', 'NOT_ALLOWED'];

export class PlanRunner {
  readonly history: string[] = [];
  /** The steps that a later run should take. */
  readonly kept: PlannedStep[] = [];
  /** The page's lines before the first step, to judge the whole by. Empty until there is one. */
  readonly start: string[] = [];
  /** Counts the model's answers. */
  turn = 0;
  private readonly repeats = new RepeatGuard();

  private constructor(
    readonly sentence: Sentence,
    readonly context: StepContext,
    readonly permissions: Permissions,
    private readonly guard: NavigationGuard,
  ) {}

  static async open(sentence: Sentence, context: StepContext): Promise<PlanRunner> {
    const permissions = new Permissions(sentence, context);
    const guard = await NavigationGuard.install(context.browser.tab.page, permissions.allows);
    return new PlanRunner(sentence, context, permissions, guard);
  }

  close(): Promise<void> {
    return this.guard.remove();
  }

  /** A model may take longer than a step's time, so each look at the page gets its own. */
  newDeadline(): Deadline {
    return this.context.deadline.renewed();
  }

  /** Gives the step's failure if the model may try something else, and throws it if not. */
  async *take(proposed: ProposedStep, via: Via): Rounds<TaskError | undefined> {
    const { context, permissions, guard, repeats, turn } = this;
    const { planned, description } = proposed;
    const { tab } = context.browser;
    const { verbs } = context.task;
    const plan = planTraitsOf(planned, verbs);
    const [isNew, submits] = [via !== 'lock', verbs.get(planned.do)?.effect === 'submits'];
    // A replay that no model could take over has no use for the page's state.
    const before =
      isNew || (submits && context.model) ? await readPageState(tab, this.newDeadline()) : undefined;
    if (isNew && before) repeats.count(planned, description, before);
    if (this.start.length === 0 && (context.model || context.spec.accept.length === 0)) {
      const deadline = this.newDeadline();
      for (const line of await retryIfGone(deadline, () => pageLines({ browser: context.browser, deadline })))
        this.start.push(line);
    }
    permissions.offer(tab.page.url());
    await guard.begin(tab.page);
    const { requests } = context.browser;
    const earlier = requests.entries.length;

    let use: Use | undefined;
    let wasTaken = false;
    const found: JsonObject = {};
    const key = plannedKey(stepKey(context.spec, context.step), planned);
    const step = { ...toStep(planned, plan, this.sentence, context.step.at), timeout: context.step.timeout };
    const failure = yield {
      scope: context.scope.savingInto(found),
      step: { ...step, planned: { key, via } },
      beforeAction: async (child) => {
        use = await permissions.requireAllowed(planned, plan, child);
        if (isNew && before && submits) repeats.requireNoRepeat(planned, before, turn, use);
        wasTaken = true;
      },
      afterAction: () => {
        const outside = guard.seen.escaped ?? guard.seen.blocked;
        if (outside) throw permissions.outside(outside);
      },
    };

    const { blocked, escaped } = guard.seen;
    const sent = sentSince(earlier, requests);
    const error = blocked ? permissions.outside(blocked) : failure;
    if (escaped) throw permissions.outside(escaped);
    if (error?.status === 'error' && error.code !== 'CHECK_ERROR') throw error;
    if (error && wasTaken && sent === 'write' && UNCLEAR.includes(error.code)) {
      const message = `${error.message}\nThe site may have acted on ${description}, so nothing more was tried.`;
      throw new TaskError(error.code, message, error.details);
    }
    const [submitsForm, isFill] = [use?.submitsForm ?? false, plan.text === 'input'];
    if (wasTaken && before) repeats.add(planned, { state: before, sent, turn, submitsForm, isFill });

    const after =
      isNew && wasTaken && submits ? await readPageState(context.browser.tab, this.newDeadline()) : undefined;
    const isIdle = after !== undefined && after.whole === before?.whole;
    const done = isIdle ? 'done, and nothing changed' : 'done';
    const outcome = error ? `FAILED: ${clip(error.message, 240)}` : done;
    this.history.push(`${description}: ${outcome}${this.listHits(found)}`);
    // A step that went wrong on the way to another page is still the way there.
    const hasMoved = after !== undefined && after.url !== before?.url;
    if (!error) this.keep(proposed, use, before, after);
    else if (hasMoved) this.keep({ ...proposed, expect: undefined }, use);
    return error;
  }

  private keep(
    { planned, isLockable, expect }: ProposedStep,
    use?: Use,
    before?: PageState,
    after?: PageState,
  ): void {
    const { sentence, kept } = this;
    const step = { ...planned };
    const offset = step.with ? sentence.written.indexOf(step.with) : -1;
    if (use?.field === 'password' && step.with && !step.with.includes('${') && offset >= 0) {
      step.fromGoal = `${offset}+${step.with.length}`;
      step.with = undefined;
    }
    // After a choice, what comes up may be that choice's own data.
    if (before && after && !kept.some(({ chosen }) => chosen))
      Object.assign(step, effectOf(expect, before, after, sentence));
    const holdsSecret = this.context.secrets.areIn(
      JSON.stringify([step.on, step.see, step.url, step.with?.replace(/\$\{.*?\}/g, '')]),
    );
    kept.push(isLockable && !holdsSecret ? step : { do: step.do, chosen: 'each run' });
  }

  private listHits({ hits }: JsonObject): string {
    const open = ((hits ?? []) as { title: string; url: string }[]).filter(({ url }) =>
      this.permissions.allows(url),
    );
    for (const { url } of open) this.permissions.offer(url);
    if (hits && open.length === 0) return ', but no result is on a host that the spec allows';
    return open.map(({ title, url }) => `\n   ${JSON.stringify(clip(title, 100))} ${url}`).join('');
  }
}

/** What a replay can check with no model: the words that the model predicted, and a path with no data in it. */
function effectOf(expect: string | undefined, before: PageState, after: PageState, sentence: Sentence) {
  const see =
    expect && hasPhrase(after.text, expect) && !hasPhrase(before.text, expect)
      ? sentence.named(expect)
      : undefined;
  const [from, to] = [before, after].map(({ url }) => (/^https?:/.test(url) ? new URL(url).pathname : ''));
  const isPlain = to !== from && /^[a-z/_.-]+$/i.test(to ?? '') && sentence.values.length === 0;
  return { see: see && !/\d/.test(see) ? see : undefined, url: isPlain ? to : undefined };
}
