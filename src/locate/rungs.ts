import { TaskError } from '../core/errors.js';
import type { Target } from '../core/target.js';
import { dayOffset } from '../core/values/template.js';
import { askModel } from './ask.js';
import type { Abstention, Chosen, Climb } from './climb.js';
import { healByFingerprint } from './heal.js';
import type { Search } from './locate.js';
import type { Memory } from './memory.js';
import { outOfBounds } from './refusal.js';
import { isDescription, type Request } from './vet.js';

const SET_A_MODEL = 'Set TASKRUN_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.';
const POSITIONAL = /:(?:first|last)-|\[last\(/;

/** The rungs below the lock: whether they may be tried for a target, and what they find. */
export class Rungs {
  constructor(
    private readonly climb: Climb,
    private readonly memory: Memory,
    /** With its values filled in. */
    private readonly target: Target,
  ) {}

  /** A name that is missing may only be late. A description will match no name however long it waits. */
  get areTriedEarly(): boolean {
    const { model, frozen } = this.climb;
    const { entry } = this.memory;
    if (!model) return false;
    return entry?.by === 'model, each run' || (this.isDescribed && !entry && !frozen);
  }

  /** Undefined if a rung may be tried. Otherwise, what the step's failure should add. */
  whyNot(): string[] | undefined {
    const { model, frozen, isOptional } = this.climb;
    const { entry, wanted } = this.memory;
    if (isOptional && this.areTriedEarly) return undefined;
    const hasWords = this.target.some(({ by }) => by === 'words' || by === 'look');
    if (!isOptional && (wanted || (model && hasWords))) {
      const isHeld = frozen && entry?.by !== 'model, each run';
      return isHeld ? ['--frozen is set, so nothing was healed or asked.'] : undefined;
    }
    if (model) return [];
    if (this.target.every(({ by }) => by === 'look')) {
      throw new TaskError('MODEL_MISSING', `"look" needs a vision model. ${SET_A_MODEL}`);
    }
    return this.isDescribed ? [`A description needs a model. ${SET_A_MODEL}`] : [];
  }

  async try(search: Search): Promise<Chosen | Abstention> {
    const { climb } = this;
    const { wanted } = this.memory;
    const doubt = wanted && (await search.tab.doubt(search.deadline));
    if (doubt?.startsWith('an error')) return { why: [`Not healed: this is ${doubt}.`] };
    const isPositional = climb.written.some(({ nth, value }) => nth !== undefined || POSITIONAL.test(value));
    if (isPositional && wanted?.print.hasTwins)
      return { why: ['Not healed: it was chosen by its position.'] };

    let outcome = wanted ? await healByFingerprint(wanted, search) : { why: [] };
    // The model cannot be told what to look for when the fingerprint has lost its name.
    const request = this.request();
    const canTell = !request.was || request.was.print.names !== undefined || request.words !== undefined;
    if ('why' in outcome && !outcome.isFinal && climb.model && canTell) {
      const asked = await askModel(request, climb.model, search);
      outcome = 'why' in asked ? { ...asked, why: [...outcome.why, ...asked.why] } : asked;
    }
    if ('why' in outcome) return outcome;
    const refusal = outOfBounds(climb, outcome.element, outcome.sketch, outcome.by);
    if (!refusal) return outcome;
    const name = await outcome.element.call(search.deadline, 'describe');
    return { why: [`Refused ${name}: ${refusal}.`], isFinal: true };
  }

  private get isDescribed(): boolean {
    return this.target.some(({ by, value }) => by === 'look' || (by === 'words' && isDescription(value)));
  }

  private request(): Request {
    const { values, wanted, entry } = this.memory;
    const [words, look] = ['words', 'look'].map((form) => this.target.find(({ by }) => by === form)?.value);
    // A description that the model once read is read again. Anything else is looked for as it last was.
    const isReread = this.isDescribed && (look !== undefined || entry?.by === 'model');
    return {
      words,
      look,
      values: [...values.used.values()],
      isDated: [...values.used.keys()].some((name) => dayOffset(name) !== undefined),
      was: isReread ? undefined : wanted,
      verb: this.climb.verb,
    };
  }
}
