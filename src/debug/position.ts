// Where a task has got to in its spec, through sub-flows and loops, and where that is after an edit.

import { type JsonObject, mapText } from '../core/json.js';
import type { Step, Subflow } from '../core/step.js';
import { ifKnown, type Scope } from '../core/values/scope.js';
import { asTemplate } from '../core/values/template.js';
import type { Round } from '../machine/step-run.js';
import type { Advance } from '../machine/stepper.js';
import { behaviourOf } from '../verbs/index.js';
import { childrenOf, type Entry, entryFor } from './entry.js';
import { type Progress, type Remark, revise } from './revise.js';

/** The spec's own steps, or one round of the block that is running in the level before. */
export interface Level extends Progress {
  place: Round;
  /** Goes on with the block that is running here. */
  advance?: Advance;
}

export interface Edit {
  levels: Level[];
  remarks: Remark[];
  /** An action that has run is gone, and one that has not is new: they may be the same. */
  swap?: { gone: Step; added: Step };
}

export const varsOf = (scope: Scope): JsonObject => ifKnown(() => scope.vars) ?? {};

export function entriesFor(steps: Step[], scope: Scope): Entry[] {
  const vars = varsOf(scope);
  return steps.map((step) => entryFor(step, vars));
}

export const runningIn = ({ entries }: Progress) => entries.find(({ state }) => state === 'running');

/** Changes nothing. The levels inside a block that has been deleted are left out. */
export function applyEdit(before: Level[], steps: Step[], scope: Scope): Edit {
  const edit: Edit = { levels: [], remarks: [] };
  const [added, gone]: [Step[], Entry[]] = [[], []];
  let list: { steps: Step[]; scope: Scope } | undefined = { steps, scope };
  for (const [depth, level] of before.entries()) {
    if (!list) break;
    const { entries, absent, ...revision } = revise(level, entriesFor(list.steps, list.scope));
    edit.levels.push({ ...level, entries, absent, place: { ...level.place, scope: list.scope } });
    edit.remarks.push(...revision.remarks);
    added.push(...revision.added);
    gone.push(...absent);
    const [block, round] = [runningIn({ entries, absent })?.step, before[depth + 1]?.place.scope];
    list = block && round && { steps: childrenOf(block), scope: withEditedVars(round, block, list.scope) };
  }
  const deleted = gone.find(({ kind, isTyped }) => kind === 'acts' && !isTyped);
  return { ...edit, swap: deleted && added[0] && { gone: deleted.step, added: added[0] } };
}

/** A round that has begun keeps its item and its data, and takes the vars as they are now. */
export function withEditedVars(round: Scope, block: Step, outer: Scope): Scope {
  const inSubflow = () => {
    const { vars, flow } = block.args as { vars: JsonObject; flow: Subflow };
    return outer.withVars(vars, flow.vars);
  };
  const [was, now] = [varsOf(round), varsOf((behaviourOf(block).isSubflow && ifKnown(inSubflow)) || outer)];
  const changed = Object.entries(now).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(was[name]),
  );
  return round.withVars(mapText(Object.fromEntries(changed), asTemplate) as JsonObject, {});
}
