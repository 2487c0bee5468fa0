import type { OutlineEntry, StepResult, TaskResult } from '../../core/results.js';

/** A state of the machine, as one visit met it. */
export interface Visit extends OutlineEntry {
  /** Absent where the task never got this far. */
  step?: StepResult;
  /** What ran inside it: a list for each round of a loop, or one list for a sub-flow. */
  rounds: Visit[][];
}

/** The steps as a tree, with the states that were not reached in their places. */
export function pathOf({ steps, outline }: Pick<TaskResult, 'steps' | 'outline'>): Visit[] {
  const root: Visit = { id: '', name: '', depth: -1, rounds: [[]] };
  const parents = [root];
  for (const step of steps) {
    const browser = { id: step.id, name: step.name, depth: step.depth, step, rounds: [] };
    const { rounds } = parents[step.depth] ?? root;
    const round = rounds.at(-1);
    const previous = round?.at(-1)?.step;
    if (round && (!previous || previous.round === step.round)) round.push(browser);
    else rounds.push([browser]);
    parents[step.depth + 1] = browser;
  }
  return withUnreached(root.rounds.flat(), outline);
}

export function stepsIn(visits: Visit[]): StepResult[] {
  return visits.flatMap(({ step, rounds }) => (step ? [step, ...stepsIn(rounds.flat())] : []));
}

/** `outline` holds the states at the visits' depth, each followed by those inside it. */
function withUnreached(visits: Visit[], outline: OutlineEntry[]): Visit[] {
  const depth = outline[0]?.depth;
  const merged = [...visits];
  let next = 0;
  for (const [index, entry] of outline.entries()) {
    if (entry.depth !== depth) continue;
    const found = merged.findIndex((browser) => browser.id === entry.id);
    const browser = merged[found] ?? { ...entry, rounds: [] };
    if (found < 0) merged.splice(next, 0, browser);
    next = (found < 0 ? next : found) + 1;

    const end = outline.findIndex((other, at) => at > index && other.depth <= entry.depth);
    const inside = outline.slice(index + 1, end < 0 ? undefined : end);
    if (inside.length > 0) {
      browser.rounds = (browser.rounds.length > 0 ? browser.rounds : [[]]).map((round) =>
        withUnreached(round, inside),
      );
    }
  }
  return merged;
}
