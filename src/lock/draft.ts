import { type Deadline, raced } from '../core/deadline.js';
import type { Template } from '../core/values/template.js';
import type { Question, Verdict } from '../core/verdict.js';
import { hash } from './hash.js';
import type { Sections, StepEntries, StepSection, StoredVerdict } from './sections.js';
import { Changes } from './sections.js';

export interface Asked {
  /** The claim or goal exactly as the spec has it. It is the only text of a verdict that is stored. */
  claim: Template;
  /** What the model is asked, or would be. */
  question: Question;
  /** Unset where there is no model. Any model's verdict is then better than none. */
  model?: string;
}

type Recalled = Pick<StoredVerdict, 'answer'> & Pick<Verdict, 'quote'>;

/** What tasks found out or relied on. */
export interface LockUpdates {
  verdicts: { claim: Template; verdict: StoredVerdict }[];
  steps: Changes;
}

/** One task's view of the lock. Nothing in it reaches the lock without `commit`. */
export class LockDraft {
  private readonly lessons: LockUpdates = { verdicts: [], steps: new Changes() };
  private readonly named = new Set<string>();

  constructor(
    private readonly known: Sections,
    private readonly redact: (text: string) => string,
    private readonly turns: Turns,
    private readonly onCommit: (lessons: LockUpdates) => void,
  ) {}

  /** The verdict given before on this very claim and evidence, with its quote read from the evidence again. */
  recallVerdict({ claim, question, model }: Asked): Recalled | undefined {
    const { evidence, text } = this.digest(question);
    const own = this.lessons.verdicts.filter((each) => each.claim === claim).map((each) => each.verdict);
    const verdict = [...own, ...(this.known.verdicts.get(claim) ?? [])].find(
      (each) => each.evidence === evidence && (model === undefined || each.model === model),
    );
    if (!verdict) return undefined;
    const quote = verdict.quote && quoteAt(verdict.quote, text);
    if (!quote && !question.image) return undefined;
    if (!own.includes(verdict)) this.lessons.verdicts.push({ claim, verdict });
    return quote ? { answer: verdict.answer, quote } : { answer: verdict.answer };
  }

  /** Keeps a yes or a no that rests on a quote or a screenshot. Any other is worth asking again. */
  noteVerdict({ claim, question, model }: Asked, { answer, quote }: Pick<Verdict, 'answer' | 'quote'>): void {
    const { evidence, text } = this.digest(question);
    const offset = quote ? text.indexOf(quote) : -1;
    if (answer === 'unsure' || (offset < 0 && !question.image)) return;
    const place = quote && offset >= 0 ? { quote: `${offset}+${quote.length}` } : {};
    this.lessons.verdicts.push({ claim, verdict: { evidence, answer, ...place, model } });
  }

  /** What this task, or else a task that passed, has noted about a step. */
  recall<S extends StepSection>(section: S, stepKey: string): StepEntries[S] | undefined {
    const own = this.lessons.steps.get(section, stepKey);
    return own === undefined ? this.stored(section, stepKey) : (own ?? undefined);
  }

  /** The entry must hold templates, and no values or secrets. */
  note<S extends StepSection>(section: S, stepKey: string, entry: StepEntries[S]): void {
    this.lessons.steps.set(section, stepKey, entry);
  }

  /** What earlier runs have left in the lock, whatever this task has noted since. */
  stored<S extends StepSection>(section: S, stepKey: string): StepEntries[S] | undefined {
    const known: { [K in StepSection]: Map<string, StepEntries[K]> } = this.known;
    return known[section].get(stepKey);
  }

  forget(section: StepSection, stepKey: string): void {
    this.lessons.steps.set(section, stepKey, null);
  }

  isVerified(stepKey: string): boolean {
    return this.recall('verified', stepKey) !== undefined;
  }

  /** `name` is for people who read the lock: the step as written, with no values filled in. */
  noteVerified(stepKey: string, name: Template): void {
    this.note('verified', stepKey, name);
    this.named.add(stepKey);
  }

  forgetVerified(stepKey: string): void {
    this.forget('verified', stepKey);
  }

  /** Before planning or healing a step: waits for the task that is already at it, if any. Then `recall` again. */
  async awaitTurn(stepKey: string, deadline: Deadline): Promise<void> {
    await raced(this.turns.wait(this, stepKey), deadline.left, deadline.signal);
  }

  /** Only for a task that passed. */
  commit(): void {
    // A later step may have shown that a name holds a password.
    for (const key of this.named) {
      const name = this.lessons.steps.get('verified', key);
      if (name) this.note('verified', key, this.redact(name));
    }
    this.onCommit(this.lessons);
  }

  /** Lets the tasks that wait for this one go on, however it ended. */
  close(): void {
    this.turns.end(this);
  }

  /** Secrets are masked first, as they are for the model: a hash of a short one could be guessed. */
  private digest({ kind, claim, goal = '', evidence, image }: Question): { evidence: string; text: string } {
    const texts = evidence.map(({ text }) => this.redact(text));
    const frame = [kind, claim, goal, ...evidence.map(({ label }) => label)].map((text) => this.redact(text));
    return { evidence: hash([frame, texts, image?.toString('base64')], 32), text: texts.join('\n') };
  }
}

function quoteAt(place: string, text: string): string | undefined {
  const [, offset = 0, length = 0] = /^(\d+)\+(\d+)$/.exec(place)?.map(Number) ?? [];
  const quote = text.slice(offset, offset + length);
  return quote.length === length ? quote.trim() : undefined;
}

/** Lets one task work a step out while the others wait to read the answer in the lock. */
export class Turns {
  private readonly ends = new Map<string, Promise<void>>();
  private readonly held = new Map<object, (() => void)[]>();

  /** The first task to ask about a step goes on at once. The others go on when that task has ended. */
  async wait(task: object, stepKey: string): Promise<void> {
    const end = this.ends.get(stepKey);
    // A task that others wait for waits for nobody, or two could wait for each other.
    if (end) return this.held.has(task) ? undefined : end;
    const held = this.held.get(task) ?? [];
    this.held.set(task, held);
    this.ends.set(stepKey, new Promise((resolve) => held.push(resolve)));
  }

  end(task: object): void {
    for (const release of this.held.get(task) ?? []) release();
    this.held.delete(task);
  }
}
