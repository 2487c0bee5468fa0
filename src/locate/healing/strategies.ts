import type { PageElement } from '../../browser/page/element.js';
import { whyUnreliable } from '../../browser/settling/page-health.js';
import { TaskError } from '../../core/errors.js';
import type { ElementSnapshot } from '../../core/fingerprint.js';
import { isAllowedHost, isOwnHost } from '../../core/hosts.js';
import type { Target, TargetEntry } from '../../core/target.js';
import { hasWords, quoted } from '../../core/text.js';
import { dayOffset } from '../../core/values/template.js';
import type { Search } from '../find-element.js';
import { healByFingerprint } from './by-fingerprint.js';
import { askModel } from './by-model.js';
import { isDescription, type ModelQuery } from './check-model-choice.js';
import type { Chosen, HealingContext, NoMatch } from './context.js';
import type { LockedTarget } from './locked-target.js';

const SET_A_MODEL = 'Set TASKRUN_MODEL, and OPENAI_API_KEY or OPENAI_BASE_URL.';
const POSITIONAL = /:(?:first|last)-|\[last\(/;

const namesRecord = ({ by, matches, within = [] }: TargetEntry): boolean =>
  by === 'xpath' || matches !== undefined || within.some(namesRecord);

/** The strategies that come after the lock: whether they may be tried for a target, and what they find. */
export class Strategies {
  constructor(
    private readonly context: HealingContext,
    private readonly locked: LockedTarget,
    /** With its values filled in. */
    private readonly target: Target,
  ) {}

  /** A name that is missing may only be late. A description will match no name however long it waits. */
  get areTriedEarly(): boolean {
    const { model, frozen } = this.context;
    const { entry } = this.locked;
    if (!model) return false;
    return entry?.by === 'model, each run' || (this.isDescribed && !entry && !frozen);
  }

  /** Undefined if a strategy may be tried. Otherwise, what the step's failure should add. */
  whyNot(): string[] | undefined {
    const { model, frozen, isOptional } = this.context;
    const { entry, wanted } = this.locked;
    if (isOptional && this.areTriedEarly) return undefined;
    // A fingerprint knows less of the record than the target does. The planner, which has the sentence, takes over.
    if (this.context.isPlanned && this.context.written.some(namesRecord)) return [];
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

  async try(search: Search): Promise<Chosen | NoMatch> {
    const { context } = this;
    const { wanted } = this.locked;
    const doubt = wanted && (await whyUnreliable(search.tab, search.deadline));
    if (doubt?.startsWith('an error')) return { why: [`Not healed: this is ${doubt}.`] };
    const isPositional = context.written.some(
      ({ nth, value }) => nth !== undefined || POSITIONAL.test(value),
    );
    if (isPositional && wanted?.print.hasTwins)
      return { why: ['Not healed: it was chosen by its position.'] };

    let outcome = wanted ? await healByFingerprint(wanted, search) : { why: [] };
    // The model cannot be told what to look for when the fingerprint has lost its name.
    const request = this.request();
    const canTell = !request.was || request.was.print.names !== undefined || request.words !== undefined;
    if ('why' in outcome && !outcome.isFinal && context.model && canTell) {
      const asked = await askModel(request, context.model, search);
      outcome = 'why' in asked ? { ...asked, why: [...outcome.why, ...asked.why] } : asked;
    }
    if ('why' in outcome) return outcome;
    const refusal = whyForbidden(context, outcome.element, outcome.snapshot, outcome.by);
    if (!refusal) return outcome;
    const name = await outcome.element.call(search.deadline, 'describe');
    return { why: [`Refused ${name}: ${refusal}.`], isFinal: true };
  }

  private get isDescribed(): boolean {
    return this.target.some(({ by, value }) => by === 'look' || (by === 'words' && isDescription(value)));
  }

  private request(): ModelQuery {
    const { values, wanted, entry } = this.locked;
    const [words, look] = ['words', 'look'].map((form) => this.target.find(({ by }) => by === form)?.value);
    // A description that the model once read is read again. Anything else is looked for as it last was.
    const isReread = this.isDescribed && (look !== undefined || entry?.by === 'model');
    return {
      words,
      look,
      values: [...values.used.values()],
      isDated: [...values.used.keys()].some((name) => dayOffset(name) !== undefined),
      was: isReread ? undefined : wanted,
      verb: this.context.verb,
    };
  }
}

/** Why an element that the spec did not name itself may not be used. */
export function whyForbidden(
  { spec, scope, typesSecret }: HealingContext,
  element: PageElement,
  snapshot: ElementSnapshot,
  by: Chosen['by'],
): string | undefined {
  const url = element.frame.url();
  const { host } = new URL(url);
  if (typesSecret && host !== '' && !isOwnHost(url, spec.hosts))
    return `a secret is typed only on the spec's own hosts, and it is on ${host}`;
  if (by !== 'model') return undefined;
  const banned = spec.never.find((words) =>
    snapshot.names.some((name) => hasWords(name, scope.label(words))),
  );
  if (banned !== undefined) return `"never" has ${quoted(banned)}`;
  const [, leadsTo] = /^([^/#]+)\//.exec(snapshot.href ?? '') ?? [];
  if (leadsTo === undefined) return undefined;
  const address = `https://${leadsTo}`;
  const isAllowed = isOwnHost(address, spec.hosts) || isAllowedHost(address, spec.allow);
  return isAllowed ? undefined : `it leads to ${leadsTo}, which "allow" does not have`;
}
