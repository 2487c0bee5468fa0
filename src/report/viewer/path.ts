import type { OutlineEntry, StepResult, TaskResult } from '../../core/results.js';

/** A step in the tree that the report shows. */
export interface PathNode extends OutlineEntry {
  /** Undefined if the task did not reach it. */
  step?: StepResult;
  /** What ran inside it: a list for each round of a loop, or one list for a sub-flow. */
  rounds: PathNode[][];
}

/** The steps as a tree, with the states that were not reached in their places. */
export function pathOf({ steps, outline }: Pick<TaskResult, 'steps' | 'outline'>): PathNode[] {
  const root: PathNode = { id: '', name: '', depth: -1, rounds: [[]] };
  const parents = [root];
  for (const step of steps) {
    const node = { id: step.id, name: step.name, depth: step.depth, step, rounds: [] };
    const { rounds } = parents[step.depth] ?? root;
    const round = rounds.at(-1);
    const previous = round?.at(-1)?.step;
    if (round && (!previous || previous.round === step.round)) round.push(node);
    else rounds.push([node]);
    parents[step.depth + 1] = node;
  }
  return withUnreached(root.rounds.flat(), outline);
}

export function stepsIn(nodes: PathNode[]): StepResult[] {
  return nodes.flatMap(({ step, rounds }) => (step ? [step, ...stepsIn(rounds.flat())] : []));
}

/** Up and down go through the steps as they ran. Left and right go to the same step in the loop's other rounds. */
export function stepForKey(path: PathNode[], from: StepResult, key: string): StepResult | undefined {
  const down = { ArrowDown: 1, ArrowUp: -1 }[key];
  const steps = stepsIn(path);
  if (down) return steps[steps.indexOf(from) + down];
  const right = { ArrowRight: 1, ArrowLeft: -1 }[key];
  const rounds = loopAround(path, from)?.rounds.map(stepsIn);
  const round = right && rounds?.[rounds.findIndex((each) => each.includes(from)) + right];
  return round ? (round.find(({ id }) => id === from.id) ?? round.at(-1)) : undefined;
}

/** The innermost loop with several rounds that holds the step. */
function loopAround(nodes: PathNode[], step: StepResult): PathNode | undefined {
  const parent = nodes.find(({ rounds }) => stepsIn(rounds.flat()).includes(step));
  return (
    parent && (loopAround(parent.rounds.flat(), step) ?? (parent.rounds.length > 1 ? parent : undefined))
  );
}

/** `outline` holds the states at the depth of `nodes`, each followed by its children. */
function withUnreached(nodes: PathNode[], outline: OutlineEntry[]): PathNode[] {
  const depth = outline[0]?.depth;
  const merged = [...nodes];
  let next = 0;
  for (const [index, entry] of outline.entries()) {
    if (entry.depth !== depth) continue;
    const found = merged.findIndex((node) => node.id === entry.id);
    const node = merged[found] ?? { ...entry, rounds: [] };
    if (found < 0) merged.splice(next, 0, node);
    next = (found < 0 ? next : found) + 1;

    const end = outline.findIndex((other, at) => at > index && other.depth <= entry.depth);
    const inside = outline.slice(index + 1, end < 0 ? undefined : end);
    if (inside.length > 0) {
      node.rounds = (node.rounds.length > 0 ? node.rounds : [[]]).map((round) =>
        withUnreached(round, inside),
      );
    }
  }
  return merged;
}
