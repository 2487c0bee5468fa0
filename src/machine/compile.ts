import { readsPage } from '../checks/evaluate.js';
import type { Phase } from '../core/results.js';
import type { Limits, Spec } from '../core/spec.js';
import type { Check, Step } from '../core/step.js';
import type { Template } from '../core/values/template.js';
import type { Part } from '../steps/spec-parts.js';
import { partsIn } from '../steps/spec-parts.js';
import { isReadOnly } from '../steps/traits.js';
import { behaviourOf } from '../verbs/index.js';

/** One step, with the phases that it goes through. */
export interface State {
  /** `3`, or `3.1` inside a loop or sub-flow. The last state is `accept`. */
  id: string;
  name: Template;
  phases: [Phase, ...Phase[]];
  /** In milliseconds, for one attempt; in a loop, for the check between two rounds. */
  timeout: number;
  step: Step;
  children: State[];
  /** It decides for itself what follows when a child fails. */
  recovers?: boolean;
  /** It does more than navigate or read. */
  changes?: true;
}

/** A spec as plain data, ready to run or print. */
export interface Machine {
  spec: string;
  name: string;
  limits: Limits;
  states: State[];
  /** Run after `states`, however those end. */
  cleanup: State[];
}

export function compile(spec: Spec): Machine {
  const at = spec.accept[0]?.at ?? spec.goal?.at ?? spec.at;
  const acceptance: Step = { verb: 'accept', args: { criteria: spec.accept, goal: spec.goal?.text }, at };
  const states = [
    ...compileSteps(spec.steps, '', spec.limits),
    compileStep(acceptance, 'accept', spec.limits),
  ];
  const cleanup = compileSteps(spec.cleanup, 'finally.', spec.limits);
  return { spec: spec.path, name: spec.name, limits: spec.limits, states, cleanup };
}

function compileSteps(steps: Step[], prefix: string, limits: Limits): State[] {
  return steps.map((step, index) => compileStep(step, `${prefix}${index + 1}`, limits));
}

export function compileStep(step: Step, id: string, limits: Limits): State {
  const behaviour = behaviourOf(step);
  const isBlock = 'children' in behaviour;
  const affectsPage = !isBlock && behaviour.effect !== 'none';
  const phases: State['phases'] = ['act'];
  if (!isBlock && behaviour.target?.(step.args)) phases.unshift('locate');
  if (step.if) phases.unshift('guard');
  if (affectsPage) phases.push('settle');
  if (affectsPage || step.expect) phases.push('verify');
  return {
    id,
    name: step.name ?? behaviour.label(step.args),
    phases,
    timeout: step.timeout ?? limits.step,
    step,
    children: isBlock ? compileSteps(behaviour.children(step.args), `${id}.`, limits) : [],
    recovers: isBlock ? behaviour.plansSteps : undefined,
    changes: isBlock || isReadOnly(behaviour, step.args) ? undefined : true,
  };
}

/** Every state, each before its children. */
export function walk(states: State[], depth = 0): { state: State; depth: number }[] {
  return states.flatMap((state) => [{ state, depth }, ...walk(state.children, depth + 1)]);
}

/** Every step, with those in loops, sub-flows and the clean-up. */
export function stepsOf(spec: Spec): Step[] {
  const { states, cleanup } = compile(spec);
  return walk([...states, ...cleanup]).map(({ state }) => state.step);
}

/** Whether it can do more than navigate and read. */
export function mayAct(spec: Spec): boolean {
  return stepsOf(spec).some((step) => {
    const verb = behaviourOf(step);
    return 'children' in verb ? verb.plansSteps : !isReadOnly(verb, step.args);
  });
}

/** False for a spec that only sends requests, and checks what they gave. */
export function needsBrowser(spec: Spec): boolean {
  const checks = partsIn([
    spec.steps,
    spec.cleanup,
    spec.accept,
    spec.failIf,
    spec.pacing.retries.when,
  ]).filter((part): part is Part & Check => 'kind' in part && 'args' in part && 'at' in part);
  const usesPage = (step: Step) => {
    const verb = behaviourOf(step);
    return 'children' in verb ? verb.plansSteps : !verb.needsNoPage?.(step.args);
  };
  const isJudgedByGoal = spec.goal !== undefined && spec.accept.length === 0;
  return isJudgedByGoal || readsPage(checks) || stepsOf(spec).some(usesPage);
}
