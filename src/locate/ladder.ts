// From a step's target to one element: its chain, the lock, a fingerprint match, the model.
import { unlessGone } from '../browser/errors.js';
import { steadily } from '../browser/tab.js';
import { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Via } from '../core/results.js';
import { describeTarget, type Target } from '../core/target.js';
import { dayOffset } from '../core/template.js';
import { isStill } from '../lock/index.js';
import { askModel, isDescription, type Request } from './ask.js';
import type { Abstention, Chosen, Climb } from './climb.js';
import { healByFingerprint } from './heal.js';
import { type Located, type Look, locate, type Search } from './locate.js';
import { Memory } from './memory.js';
import { explainMiss } from './miss.js';
import { outOfBounds } from './refusal.js';

export interface Found extends Located {
  /** The chain that `winner` counts in. */
  target: Target;
  /** Set when it was not the step's own chain that found the element. */
  detour?: { via: Via; note: string; byModel: boolean };
}

export class Ladder {
  private readonly memory: Memory;
  /** How the element was found, where this very step had to work it out. */
  private detour?: Found['detour'];

  constructor(private readonly climb: Climb) {
    this.memory = new Memory(climb);
  }

  /** Waits for the target, and throws the reason if no rung finds it. */
  async find(whole: Search): Promise<Found> {
    const { lock, key, spec, isOptional } = this.climb;
    const search = { ...whole, target: whole.target.filter(({ by }) => by !== 'look') };
    const afresh = () => ({ ...search, deadline: new Deadline(whole.deadline.ms, whole.deadline.signal) });
    const why: string[] = [];
    // A name that is missing may only be late. A description will match no name however long it waits.
    const asksEarly = this.asksEarly(whole.target);
    let look = await this.byChain({ ...search, impatient: search.impatient || asksEarly });
    if ('target' in look) return look;

    for (const isLast of asksEarly && !search.impatient ? [false, true] : [true]) {
      const isBroken = look.entries.every(
        ({ elements, hidden }, index) =>
          elements.length === 0 && (hidden === 0 || (search.target[index]?.by === 'words' && asksEarly)),
      );
      if (!isBroken || !this.hasRungs(whole.target, why)) break;
      if (!isOptional && this.memory.entry?.by !== 'model, each run') {
        await lock.awaitTurn(key, new Deadline(spec.limits.task / 2, whole.deadline.signal));
        const again = await this.byChain({
          ...afresh(),
          deadline: afresh().deadline.within(this.memory.found.length > 0 ? Infinity : 0),
          impatient: true,
        });
        if ('target' in again) return again;
      }
      const before = isLast ? '' : await search.tab.text(search.deadline);
      const current = afresh();
      const outcome = await steadily(current.deadline, () => this.byRungs(whole.target, current));
      if ('element' in outcome) return this.adopt(outcome, afresh());
      why.splice(0, why.length, ...outcome.why);
      if (isLast || outcome.isFinal) break;
      look = await this.untilChanged(before, afresh());
      if ('target' in look) return look;
      if ((await search.tab.text(current.deadline)) === before) break;
    }
    const { code, message, details } = await explainMiss(search.target.length > 0 ? search : whole, look);
    throw new TaskError(code, [message, ...why].join('\n'), details);
  }

  /** The step has passed, so what was learned about its element may go in the lock. */
  keep(): void {
    this.memory.keep();
  }

  private asksEarly(target: Target): boolean {
    const { model, frozen } = this.climb;
    const { entry } = this.memory;
    if (entry?.by === 'model, each run') return model !== undefined;
    const isDescribed = target.some(
      ({ by, value }) => by === 'look' || (by === 'words' && isDescription(value)),
    );
    return isDescribed && !entry && model !== undefined && !frozen;
  }

  /** Whether anything below the lock may try. If not, `why` is told what would. */
  private hasRungs(target: Target, why: string[]): boolean {
    const { model, frozen, isOptional } = this.climb;
    const { entry, wanted } = this.memory;
    const hasWords = target.some(({ by }) => by === 'words' || by === 'look');
    if (isOptional) return this.asksEarly(target);
    if (frozen && entry?.by !== 'model, each run') {
      if (wanted || (model && hasWords)) why.push('--frozen is set, so nothing was healed or asked.');
      return false;
    }
    if (wanted || (model && hasWords)) return true;
    const needsModel = 'Set TASKRUN_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.';
    if (target.every(({ by }) => by === 'look'))
      throw new TaskError('MODEL_MISSING', `"look" needs a vision model. ${needsModel}`);
    if (target.some(({ by, value }) => by === 'look' || (by === 'words' && isDescription(value))))
      why.push(`A description needs a model. ${needsModel}`);
    return false;
  }

  /** The step's own chain, with the locked target as its last entries. */
  private async byChain(search: Search): Promise<Found | Look> {
    const { memory, climb } = this;
    const target = [...search.target, ...memory.found];
    const look = await locate({ ...search, target });
    const entries = look.entries.slice(0, search.target.length);
    if (!look.found) return { entries };
    const [element] = look.found.elements;
    const byLock = look.found.winner >= search.target.length;
    if (!byLock && (climb.frozen || climb.isOptional)) return { ...look.found, target };
    const sketch = await unlessGone(element.call(search.deadline, 'sketch'));
    if (byLock) {
      const { wanted, entry } = memory;
      const by = entry?.by === 'model' ? 'model' : 'fingerprint';
      if (!sketch || !wanted || !isStill(wanted, sketch) || outOfBounds(climb, element, sketch, by)) {
        const own = await locate(search);
        return own.found ? { ...own.found, target } : own;
      }
    }
    if (sketch) memory.sawAgain(sketch, byLock);
    const note = `The lock has it as ${describeTarget(target.slice(look.found.winner))}.`;
    return {
      ...look.found,
      target,
      detour: byLock ? (this.detour ?? { via: 'lock', note, byModel: false }) : undefined,
    };
  }

  /** What the model did not find may still come. It is asked once more, when the page has something new and has settled. */
  private async untilChanged(before: string, search: Search): Promise<Found | Look> {
    const { tab, deadline } = search;
    while ((await steadily(deadline, () => tab.text(deadline))) === before && (await deadline.poll()));
    return this.byChain({ ...search, impatient: true });
  }

  private async byRungs(target: Target, search: Search): Promise<Chosen | Abstention> {
    const { climb, memory } = this;
    const doubt = memory.wanted && (await search.tab.doubt(search.deadline));
    if (doubt?.startsWith('an error')) return { why: [`Not healed: this is ${doubt}.`] };
    const isPositional = climb.written.some(
      ({ nth, value }) => nth !== undefined || /:(?:first|last)-|\[last\(/.test(value),
    );
    if (isPositional && memory.entry?.element?.hasTwins)
      return { why: ['Not healed: it was chosen by its position.'] };

    let outcome = memory.wanted ? await healByFingerprint(memory.wanted, search) : { why: [] };
    if ('why' in outcome && !outcome.isFinal && climb.model) {
      const asked = await askModel(this.request(target), climb.model, search);
      outcome = 'why' in asked ? { ...asked, why: [...outcome.why, ...asked.why] } : asked;
    }
    if ('why' in outcome) return outcome;
    const refusal = outOfBounds(climb, outcome.element, outcome.sketch, outcome.by);
    if (!refusal) return outcome;
    return {
      why: [`Refused ${await outcome.element.call(search.deadline, 'describe')}: ${refusal}.`],
      isFinal: true,
    };
  }

  private request(target: Target): Request {
    const { values, wanted, entry } = this.memory;
    const [words, look] = ['words', 'look'].map((form) => target.find(({ by }) => by === form)?.value);
    // Words that the model once read are read again. Anything else is looked for as it last was.
    const isReread =
      look !== undefined || (words !== undefined && entry?.by === 'model' && isDescription(words));
    return {
      words,
      look,
      values: [...values.used.values()],
      isDated: [...values.used.keys()].some((name) => dayOffset(name) !== undefined),
      was: isReread ? undefined : wanted,
      verb: this.climb.verb,
    };
  }

  private async adopt(chosen: Chosen, search: Search): Promise<Found> {
    const { element, by } = chosen;
    const isHeal = this.memory.wanted !== undefined;
    const name = (await unlessGone(element.call(search.deadline, 'describe'))) ?? 'it';
    const target = await this.memory.chose(chosen, search);
    const how = by === 'model' ? 'The model chose' : 'Its fingerprint matches';
    const note = [
      isHeal && 'The target no longer matches.',
      `${how} ${name}.`,
      target.length === 0 && 'That choice cannot be locked.',
    ];
    this.detour = {
      via: isHeal ? 'healed' : 'model',
      note: note.filter(Boolean).join(' '),
      byModel: by === 'model',
    };
    return { elements: [element], winner: 0, fellBack: false, isSure: true, target, detour: this.detour };
  }
}
