// A step as the debugger remembers it: what it does, and how far it has got on this page.

import type { JsonObject } from '../core/json.js';
import type { Step } from '../core/step.js';
import { portableHash } from '../lock/spec-contents.js';
import { behaviourOf } from '../verbs/index.js';

/** From harmless to never repeated: it only looks, sets a control, goes to another place, or does anything else. */
type Kind = 'reads' | 'sets' | 'moves' | 'acts';

export interface Entry {
  step: Step;
  kind: Kind;
  /** Hashes that leave out positions, and take in the values of the vars that the step uses. */
  hashes: {
    /** By this a step is found again after an edit. A block keeps it when its children change. */
    identity: string;
    action: string;
    checks: string;
    whole: string;
  };
  /**
   * `unchecked`: its action is done, and only its `expect` is left. `stuck`: it failed, and only the person can say
   * whether to do it again. `skipped`: it was passed over, and did nothing.
   */
  state: 'todo' | 'running' | 'unchecked' | 'stuck' | 'done' | 'skipped';
  /** It only reads, but has moved through a list's pages to do so. From then on it counts as an action. */
  hasPaged?: boolean;
  /** The person typed it, so it has run without being in the file. */
  isTyped?: boolean;
}

export function entryFor(step: Step, vars: JsonObject): Entry {
  const hashOf = (part: unknown) => {
    const text = JSON.stringify(part, (key, value) => (key === 'source' ? undefined : value));
    return portableHash([part, Object.entries(vars).filter(([name]) => mentions(text, name))], 16);
  };
  const verb = behaviourOf(step);
  const action = hashOf([step.verb, step.args]);
  const children = childrenOf(step);
  const head = () =>
    verb.isSubflow
      ? verb.label(step.args)
      : Object.values(Object(step.args)).filter((arg) => arg !== children);
  const identity = children.length > 0 ? hashOf([step.verb, head()]) : action;
  const hashes = { identity, action, checks: hashOf(step.expect ?? []), whole: hashOf(step) };
  return { step, kind: kindOf(step), hashes, state: 'todo' };
}

function mentions(text: string, name: string): boolean {
  return text.split(`vars.${name}`).some((after, index) => index > 0 && !/^\w/.test(after));
}

export function childrenOf(step: Step): Step[] {
  const verb = behaviourOf(step);
  return 'children' in verb ? verb.children(step.args) : [];
}

function kindOf(step: Step): Kind {
  const verb = behaviourOf(step);
  if (verb.plansSteps || verb.session) return 'acts';
  if ('children' in verb) {
    const kinds = childrenOf(step).map(kindOf);
    return kinds.every((kind) => kind === 'reads') ? 'reads' : 'acts';
  }
  if (verb.isReadOnly)
    return verb.effect === 'none' && !verb.navigates && !verb.switchesTabs ? 'reads' : 'moves';
  const intent = verb.target?.(step.args)?.intent;
  const setsControl = intent === 'fill' || intent === 'select' || intent === 'toggle';
  return setsControl && verb.effect === 'acts' ? 'sets' : 'acts';
}

export const isPending = ({ state }: Entry) => state !== 'done' && state !== 'skipped';
export const hasRun = ({ state }: Entry) => state !== 'todo' && state !== 'skipped';
