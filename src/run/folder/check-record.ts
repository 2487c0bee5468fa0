// Separates what a spec does from the checks that only judge it, so that `recheck` can tell which of them was edited.
import { checkDefinition } from '../../checks/index.js';
import { goalCheck } from '../../checks/verify.js';
import { columnKey } from '../../core/batch.js';
import { isRecord, type JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import type { Check, Step } from '../../core/step.js';
import { portableHash } from '../../lock/spec-contents.js';
import { compile, type State, stepsOf } from '../../machine/compile.js';
import { behaviourOf } from '../../verbs/index.js';

export interface CheckRecord {
  /** A hash of the spec without the checks below, and without the vars that only they use. */
  work: string;
  /** The key of each check, in order, by its step's id and under `failIf`. */
  checks: Record<string, string[]>;
  /** A hash of the names of the columns that the spec uses. */
  usedColumns: string;
}

/** The steps whose checks only judge. In an optional step or a retried block, a check also decides what runs next. */
export function judgedStates(states: State[]): State[] {
  return states.flatMap((state) =>
    state.step.optional ? [] : [state, ...(state.step.retries ? [] : judgedStates(state.children))],
  );
}

export function checksOf({ id, step }: State, { accept, goal }: Spec): Check[] {
  if (id === 'accept') return accept.length === 0 && goal ? [goalCheck(goal)] : accept;
  return [...(behaviourOf(step).checks?.(step.args, step.at) ?? []), ...(step.expect ?? [])];
}

/** Changes with the check, and with the vars that it uses. */
export function checkKey(check: Check, { vars }: Spec): string {
  const text = JSON.stringify([check.kind, check.args], withoutPlaces);
  return `${checkDefinition(check).reads}-${portableHash([text, varsUsedIn(text, vars)], 12)}`;
}

export const asksModel = (key: string) => key.startsWith('model-');

export function checkRecordOf(spec: Spec): CheckRecord {
  const states = judgedStates(compile(spec).states);
  const keysOf = (checks: Check[]) => checks.map((check) => checkKey(check, spec));
  const byStep = states.map((state) => [state.id, keysOf(checksOf(state, spec))] as const);
  return {
    work: workOf(spec, new Set(states.map(({ step }) => step))),
    checks: Object.fromEntries([
      ...byStep.filter(([, keys]) => keys.length > 0),
      ['failIf', keysOf(spec.failIf)],
    ]),
    usedColumns: portableHash([...new Set(spec.rows?.columns.map(({ name }) => columnKey(name)))].sort(), 8),
  };
}

function workOf(spec: Spec, judged: Set<unknown>): string {
  const { rows, pacing, limits, ignoreRequests, tags, file, path, name, ...own } = spec;
  const { accept, failIf, output, vars, secrets, ...work } = own;
  const text = JSON.stringify([{ ...work, crawl: withoutBounds(spec.crawl) }, rows?.secret], (key, value) => {
    if (!judged.has(value)) return withoutPlaces(key, value);
    const step = value as Step;
    return { ...step, expect: undefined, args: behaviourOf(step).checks ? undefined : step.args };
  });
  // A model that plans may use any var.
  const plans = stepsOf(spec).some((step) => behaviourOf(step).plansSteps);
  return portableHash([JSON.parse(text), plans ? vars : varsUsedIn(text, vars)], 16);
}

/** How far a crawl goes does not change what is done on a page. */
export const withoutBounds = (crawl: Spec['crawl']) =>
  crawl && { ...crawl, depth: undefined, max: undefined, obeysRobots: undefined };

/** Positions, and the paths of sub-flows, differ with the layout and the working folder. */
function withoutPlaces(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  if (typeof value.line === 'number' && 'source' in value) return undefined;
  return 'path' in value && 'steps' in value ? { ...value, path: undefined } : value;
}

/** With those that they use in turn. Where `vars` is not followed by a plain name, it may be any of them. */
function varsUsedIn(text: string, vars: JsonObject): JsonObject {
  const used = new Set<string>();
  const visit = (written: string) => {
    for (const [, start = ''] of written.matchAll(/\$(?:\{\s*)?vars\b(?:\.([\p{L}\d_]+))?/gu)) {
      for (const name of Object.keys(vars)) {
        if (used.has(name) || (start && /^[\p{L}\d_]*/u.exec(name)?.[0] !== start)) continue;
        used.add(name);
        visit(JSON.stringify(vars[name]));
      }
    }
  };
  visit(text);
  return Object.fromEntries([...used].sort().map((name) => [name, vars[name] ?? null]));
}
