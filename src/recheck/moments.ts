// Rebuilds the values that a task had after each of its steps. A value that the run did not keep is the mask.
import { argsOf } from '../audit/spec-analysis.js';
import { groupedBy } from '../core/group.js';
import { isRecord, type JsonObject } from '../core/json.js';
import type { StepResult } from '../core/results.js';
import { MASK } from '../core/secrets/redactor.js';
import { ifKnown, type Scope } from '../core/values/scope.js';
import type { State } from '../machine/compile.js';

/** The end of a step. Its scope holds only until the next moment is asked for. */
export interface Moment {
  step: StepResult;
  state: State;
  /** Undefined if what its loop or sub-flow was given is not known. */
  scope?: Scope;
}

interface Node extends Omit<Moment, 'scope'> {
  children: Node[];
}

/** The data of the task, or of one round of a loop with `save`. */
interface Layer {
  /** As it was at the end. */
  stored?: JsonObject;
  /** As it is at this moment. */
  now: JsonObject;
  lastSavers: Map<string, Node>;
}

/** `scope` saves into `now`, which is empty. */
export function momentsOf(
  steps: StepResult[],
  states: Map<string, State>,
  { scope, now, stored }: { scope: Scope; now: JsonObject; stored: JsonObject },
): Generator<Moment> {
  const roots: Node[] = [];
  const open: (Node | undefined)[] = [];
  for (const step of steps) {
    // A step that a model planned has no state, and saves nothing.
    const state = states.get(step.id);
    const node = state && { step, state, children: [] };
    open[step.depth] = node;
    if (node) (step.depth === 0 ? roots : open[step.depth - 1]?.children)?.push(node);
  }
  return visit(roots, scope, layerOf(roots, stored, now));
}

function namesSavedBy({ state, step }: Node): string[] {
  const { extract = {}, save, clipboard } = argsOf(state.step);
  const hasRun = step.phases.some(({ phase }) => phase === 'act');
  return hasRun ? [...Object.keys(extract), save, clipboard].filter((name) => name !== undefined) : [];
}

function layerOf(nodes: Node[], stored: JsonObject | undefined, now: JsonObject = {}): Layer {
  const lastSavers = new Map<string, Node>();
  const note = (node: Node) => {
    for (const name of namesSavedBy(node)) lastSavers.set(name, node);
    if (!argsOf(node.state.step).save) node.children.forEach(note);
  };
  nodes.forEach(note);
  for (const [name, value] of Object.entries(stored ?? {})) if (!lastSavers.has(name)) now[name] = value;
  return { stored, now, lastSavers };
}

const storedValue = ({ stored, lastSavers }: Layer, name: string, node: Node) =>
  stored && lastSavers.get(name) === node ? stored[name] : MASK;

function* visit(nodes: Node[], scope: Scope | undefined, layer: Layer): Generator<Moment> {
  for (const node of nodes) {
    yield* visitChildren(node, scope, layer);
    for (const name of namesSavedBy(node)) {
      const value = storedValue(layer, name, node);
      if (value !== undefined) layer.now[name] = value;
    }
    yield { step: node.step, state: node.state, scope };
  }
}

function* visitChildren(node: Node, scope: Scope | undefined, layer: Layer): Generator<Moment> {
  const { children, state } = node;
  const { flow, vars = {}, forEach, save } = argsOf(state.step);
  if (children.length === 0) return;
  if (!forEach)
    return yield* visit(children, flow ? ifKnown(() => scope?.withVars(vars, flow.vars)) : scope, layer);

  const items = ifKnown(() => scope?.fill(forEach));
  const records = save && storedValue(layer, save, node);
  for (const [round = 1, own] of groupedBy(children, ({ step }) => step.round)) {
    const inner = scope?.withItem((Array.isArray(items) ? items[round - 1] : undefined) ?? MASK, forEach);
    if (!save) {
      yield* visit(own, inner, layer);
      continue;
    }
    const record = Array.isArray(records) ? records[round - 1] : undefined;
    const ownLayer = layerOf(own, isRecord(record) ? record : undefined);
    layer.now[save] = Array.isArray(records) ? records.slice(0, round - 1) : MASK;
    yield* visit(own, inner?.savingInto(ownLayer.now), ownLayer);
  }
}
