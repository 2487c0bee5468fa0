// Takes planned steps one at a time, within their permissions, and keeps what the model and the lock need to know of them.

import { NavigationGuard } from '../browser/context/navigation-guard.js';
import { retryIfGone } from '../browser/page/errors.js';
import { refusedFields } from '../checks/evidence.js';
import { type Baseline, takeBaseline } from '../checks/review.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { RESULT_NAME } from '../core/plan.js';
import { describeWrites } from '../core/requests/messages.js';
import { sentSince, writesIn } from '../core/requests/refused-writes.js';
import { hasSentMessageSince } from '../core/requests/socket-replies.js';
import type { Via } from '../core/results.js';
import { clip } from '../core/text.js';
import type { Use } from '../injected/digest/uses.js';
import { plannedKey, stepKey } from '../lock/index.js';
import type { PlanAnswer } from '../model/plan.js';
import type { StepContext } from '../steps/context.js';
import type { Rounds } from '../steps/definition.js';
import { KeptSteps } from './kept-steps.js';
import { Permissions } from './permissions.js';
import { planTraitsOf, refusal, toStep } from './planned-step.js';
import type { ProposedStep } from './proposals.js';
import { RepeatGuard, readPageState } from './repeat-guard.js';
import type { Result } from './result.js';
import type { Sentence } from './sentence.js';

/** After these, a step that sent something may or may not have taken effect. */
const UNCLEAR = ['HTTP_ERROR', 'TIMEOUT', 'NOT_ALLOWED'];

/** Steps that the model has planned, and has not seen the outcome of. */
interface Unreviewed {
  before: Baseline;
  steps: string[];
  /** One of them has an outcome that only the page shows. The others are read back. */
  submits: boolean;
}

export class PlanRunner {
  readonly history: string[] = [];
  readonly kept: KeptSteps;
  /** The page's lines before the first step, to judge the whole by. Empty until there is one. */
  readonly start: string[] = [];
  /** What the model has said that the sentence asks for. */
  readonly asks = new Set<PlanAnswer['asks']>();
  unreviewed?: Unreviewed;
  /** Why a judge has said no, and the state of the page at the time. */
  objection?: { why: string; page: string };
  /** The model's no to its own steps. It stands until a step of the same weight has been taken in their place. */
  dispute?: { why: string; submits: boolean };
  /** Whether a step has done more than navigate or look. */
  hasActed = false;
  /** Counts the model's answers. */
  turn = 0;
  readonly repeats = new RepeatGuard();

  private constructor(
    readonly sentence: Sentence,
    readonly context: StepContext,
    readonly permissions: Permissions,
    private readonly guard: NavigationGuard,
    /** Unset where later steps read the page themselves. */
    readonly result?: Result,
  ) {
    this.kept = new KeptSteps(sentence, context.secrets);
  }

  static async open(sentence: Sentence, context: StepContext, result?: Result): Promise<PlanRunner> {
    const permissions = new Permissions(sentence, context);
    const guard = await NavigationGuard.install(context.browser.tab.page, permissions.allows);
    return new PlanRunner(sentence, context, permissions, guard, result);
  }

  /** Until the model or the lock says what the sentence asks for, it may be a change. */
  get asksForChange(): boolean {
    return this.asks.size === 0 || this.asks.has('change') || this.asks.has('both');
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
    if (plan.readsResult && !this.result) return refusal('Later steps read the page, so this one need not.');
    const { effect, isReadOnly } = verbs.get(planned.do) ?? {};
    const [isNew, submits] = [via !== 'lock', effect === 'submits'];
    // A replay that no model could take over has no use for the page's state.
    const before =
      isNew || (submits && context.model) ? await readPageState(tab, this.newDeadline()) : undefined;
    if (isNew && before) repeats.count(planned, description, before);
    await this.lookBefore(isNew && effect !== 'none');
    context.task.state.heldChecks.clear();
    permissions.offer(tab.page.url());
    await guard.begin(tab.page);
    const { requests } = context.browser;
    const [earlier, startedAt] = [requests.entries.length, Date.now()];

    let use: Use | undefined;
    let wasTaken = false;
    const found: JsonObject = {};
    const key = plannedKey(stepKey(context.spec, context.step), planned);
    const question = this.result?.questionAfter(this.kept.steps) ?? '';
    const step = {
      ...toStep(planned, plan, this.sentence, question, context.step.at),
      timeout: context.step.timeout,
    };
    const failure = yield {
      scope: this.sentence.withDatesAs(planned.dates).scope.savingInto(found),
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
    const sentMessage = submits && hasSentMessageSince(startedAt, requests);
    const isFill = plan.text === 'input';
    if (wasTaken && before)
      repeats.add(planned, {
        state: before,
        sent,
        firstRequest: earlier,
        sentMessage,
        turn,
        isFill,
        use: submits ? use : undefined,
      });

    const looks = isNew && wasTaken && (submits || error !== undefined);
    const after = looks ? await readPageState(context.browser.tab, this.newDeadline()) : undefined;
    const refused = looks ? await this.refusedFields() : [];
    const isIdle = after !== undefined && after.whole === before?.whole;
    // Sent again with other values, a form that was refused here might go through, and then go through twice.
    const wasHeldBack = use?.submitsForm && sent === 'nothing' && refused.length > 0;
    const hadEffect = wasTaken && !wasHeldBack && (!error || sent !== 'nothing' || !isIdle);
    if (hadEffect || (!wasTaken && !error))
      this.kept.add(proposed, { hasFailed: error !== undefined, sent, turn, use, before, after });
    this.hasActed ||= hadEffect && !isReadOnly;
    if (hadEffect && !error && !isReadOnly && (submits || !this.dispute?.submits)) this.dispute = undefined;
    if (isNew && wasTaken && this.unreviewed) {
      this.unreviewed.steps.push(description);
      this.unreviewed.submits ||= submits;
    }

    const data = plan.readsResult && !error ? found[RESULT_NAME] : undefined;
    if (data !== undefined) this.result?.save(data, before?.text ?? '');
    // Data is judged by the whole page that it was read from. A change still needs something new.
    if (data !== undefined && !this.asksForChange && writesIn(requests).length === 0) this.start.length = 0;
    const outcome = error
      ? `FAILED: ${clip(error.message, 240)}`
      : isIdle
        ? 'done, and nothing changed'
        : 'done';
    const details = [
      ...describeWrites(requests, earlier),
      ...(sentMessage ? ['The page sent a message over its socket.'] : []),
      ...refused,
      ...(data ? [JSON.stringify(data)] : []),
    ];
    this.history.push(
      [`${description}: ${outcome}`, ...details.map((line) => clip(line, 400)), ...this.hitsIn(found)].join(
        '\n   ',
      ),
    );
    return error;
  }

  /** Reads the page for a judge, before the first step of the whole and of each of the model's answers. */
  private async lookBefore(isReviewed: boolean): Promise<void> {
    const { browser, model, spec } = this.context;
    const isFirst = this.start.length === 0 && (model !== undefined || spec.accept.length === 0);
    if (!isFirst && (!isReviewed || this.unreviewed)) return;
    const deadline = this.newDeadline();
    const before = await retryIfGone(deadline, () => takeBaseline({ browser, deadline }));
    if (isFirst) for (const line of before.lines) this.start.push(line);
    if (isReviewed) this.unreviewed ??= { before, steps: [], submits: false };
  }

  private refusedFields(): Promise<string[]> {
    const deadline = this.newDeadline();
    return retryIfGone(deadline, () => refusedFields({ browser: this.context.browser, deadline }));
  }

  private hitsIn({ hits }: JsonObject): string[] {
    const open = ((hits ?? []) as { title: string; url: string }[]).filter(({ url }) =>
      this.permissions.allows(url),
    );
    for (const { url } of open) this.permissions.offer(url);
    if (hits && open.length === 0) return ['No result is on a host that the spec allows.'];
    return open.map(({ title, url }) => `${JSON.stringify(clip(title, 100))} ${url}`);
  }
}
