// Heals a target that no longer matches. Tries its own chain, the lock, a fingerprint match, then the model.
import { retryIfGone, unlessGone } from '../../browser/page/errors.js';
import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Via } from '../../core/results.js';
import { describeTarget, type Target } from '../../core/target.js';
import { isSameElement } from '../../lock/index.js';
import { type Attempt, type Located, locate, type Search } from '../find-element.js';
import { explainNotFound } from '../not-found.js';
import type { Chosen, HealingContext } from './context.js';
import { LockedTarget } from './locked-target.js';
import { Strategies, whyForbidden } from './strategies.js';

export interface Found extends Located {
  /** The chain that `winner` counts in. */
  target: Target;
  /** Set when it was not the step's own chain that found the element. */
  healing?: { via: Via; note: string; byModel: boolean };
}

export class Healer {
  private readonly locked: LockedTarget;
  /** How the element was found, if this step had to heal it itself. */
  private healing?: Found['healing'];

  constructor(private readonly context: HealingContext) {
    this.locked = new LockedTarget(context);
  }

  /** Waits for the target, and throws the reason if no strategy finds it. */
  async find(whole: Search): Promise<Found> {
    const search = { ...whole, target: whole.target.filter(({ by }) => by !== 'look') };
    const strategies = new Strategies(this.context, this.locked, whole.target);
    const { areTriedEarly } = strategies;
    let attempt = await this.byChain({ ...search, impatient: search.impatient || areTriedEarly });
    if ('target' in attempt) return attempt;

    // A target that has several matches, or a hidden one, is not broken: the page is not as it should be.
    const isBroken = ({ entries }: Attempt) =>
      entries.every(({ elements, hidden }) => elements.length === 0 && (hidden === 0 || areTriedEarly));
    let why = isBroken(attempt) ? strategies.whyNot() : [];
    const maxTries = areTriedEarly && !search.impatient ? 2 : 1;
    for (let tries = why ? 0 : maxTries; tries > 0 && isBroken(attempt); tries--) {
      const shared = await this.fromOtherTask(search);
      if (shared) return shared;
      const before = tries > 1 ? await textOf(search) : '';
      const current = withNewDeadline(search);
      const outcome = await retryIfGone(current.deadline, () => strategies.try(current));
      if ('element' in outcome) return this.adopt(outcome, withNewDeadline(search));
      why = outcome.why;
      // What the model did not find may still come. It is asked once more, if the page has something new.
      if (tries === 1 || outcome.isFinal || !(await changesFrom(before, withNewDeadline(search)))) break;
      attempt = await this.byChain({ ...withNewDeadline(search), impatient: true });
      if ('target' in attempt) return attempt;
    }
    const { code, message, details } = await explainNotFound(
      search.target.length > 0 ? search : whole,
      attempt,
    );
    throw new TaskError(code, [message, ...(why ?? [])].join('\n'), details);
  }

  /** The step has passed, so what was learned about its element may go in the lock. */
  keep(): void {
    this.locked.keep();
  }

  /** The step's own chain, with the locked target as its last entries. */
  private async byChain(search: Search): Promise<Found | Attempt> {
    const { locked, context } = this;
    const target = [...search.target, ...locked.found];
    const attempt = await locate({ ...search, target });
    const entries = attempt.entries.slice(0, search.target.length);
    if (!attempt.found) return { entries };
    const [element] = attempt.found.elements;
    const byLock = attempt.found.winner >= search.target.length;
    if (!byLock && (context.frozen || context.isOptional)) return { ...attempt.found, target };
    const snapshot = await unlessGone(element.call(search.deadline, 'snapshot'));
    if (byLock) {
      const { wanted, entry } = locked;
      const by = entry?.by === 'model' ? 'model' : 'fingerprint';
      if (
        !snapshot ||
        !wanted ||
        !isSameElement(wanted, snapshot) ||
        whyForbidden(context, element, snapshot, by)
      ) {
        const own = await locate(search);
        return own.found ? { ...own.found, target } : own;
      }
    }
    if (snapshot) locked.noteFound(snapshot, byLock);
    const note = `The lock has it as ${describeTarget(target.slice(attempt.found.winner))}.`;
    if (!byLock) return { ...attempt.found, target };
    return { ...attempt.found, target, healing: this.healing ?? { via: 'lock', note, byModel: false } };
  }

  /** Waits for a task that is already working this step out, and tries what it has locked. */
  private async fromOtherTask(search: Search): Promise<Found | undefined> {
    const { lock, key, spec, isOptional } = this.context;
    if (isOptional || this.locked.entry?.by === 'model, each run') return undefined;
    await lock.awaitTurn(key, new Deadline(spec.limits.task / 2, search.deadline.signal));
    if (this.locked.found.length === 0) return undefined;
    const attempt = await this.byChain({ ...withNewDeadline(search), impatient: true });
    return 'target' in attempt ? attempt : undefined;
  }

  private async adopt(chosen: Chosen, search: Search): Promise<Found> {
    const { element, by } = chosen;
    const isHeal = this.locked.wanted !== undefined;
    const name = (await unlessGone(element.call(search.deadline, 'describe'))) ?? 'it';
    const target = await this.locked.chose(chosen, search);
    const how = by === 'model' ? 'The model chose' : 'Its fingerprint matches';
    const note = [
      isHeal && 'The target no longer matches.',
      `${how} ${name}.`,
      target.length === 0 && 'That choice cannot be locked.',
    ];
    const via = isHeal ? 'healed' : 'model';
    this.healing = { via, note: note.filter(Boolean).join(' '), byModel: by === 'model' };
    return { elements: [element], winner: 0, fellBack: false, isSure: true, target, healing: this.healing };
  }
}

/** The same search with the step's whole time again. */
function withNewDeadline(search: Search): Search {
  return { ...search, deadline: search.deadline.renewed() };
}

function textOf({ tab, deadline }: Search): Promise<string> {
  return retryIfGone(deadline, () => tab.text(deadline));
}

async function changesFrom(before: string, search: Search): Promise<boolean> {
  while ((await textOf(search)) === before) if (!(await search.deadline.poll())) return false;
  return true;
}
