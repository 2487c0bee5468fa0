import { TaskError } from '../core/errors.js';
import type { Template } from '../core/values/template.js';
import type { Question, Verdict } from '../core/verdict.js';
import type { LockDraft } from '../lock/index.js';
import { judge, type TaskModel } from '../model/index.js';

/** Gets a verdict from the lock if it has one for this claim and evidence, else from the model. */
export class Judge {
  /** For a goal that is planned: the page's lines before its first step. */
  start?: string[];

  constructor(
    private readonly model: TaskModel | undefined,
    private readonly lock: LockDraft,
    /** What the task is for. */
    private readonly goal?: string,
    /** Masks values in a step's name and the goal, which are sent with questions that the spec did not ask. */
    private readonly mask = (text: string) => text,
  ) {}

  get hasModel(): boolean {
    return this.model !== undefined;
  }

  /** `written` is the claim as the spec has it. */
  async decide(written: Template, question: Question): Promise<Verdict & { reused?: boolean }> {
    const asked = { claim: written, question, model: this.model?.nameFor(question) };
    const recalled = this.lock.recallVerdict(asked);
    if (recalled) return { ...recalled, reason: '', reused: true };
    const verdict = await this.ask(question);
    this.lock.noteVerdict(asked, verdict);
    return verdict;
  }

  ask(question: Question): Promise<Verdict> {
    const { model, goal, mask } = this;
    const context = question.kind === 'step' && { claim: mask(question.claim), goal: goal && mask(goal) };
    if (model) return judge(model, { ...question, ...context });
    throw new TaskError(
      'MODEL_MISSING',
      'This needs a model: none is set, and the lock has no verdict on this evidence. Set TASKRUN_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.',
    );
  }
}
