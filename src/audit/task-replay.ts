// Decides whether a task would still have passed with mutated data.

import { isDeepStrictEqual } from 'node:util';
import { checkDefinition } from '../checks/index.js';
import { schemaViolation } from '../checks/json-schema.js';
import { isEmpty } from '../checks/values.js';
import type { JsonObject } from '../core/json.js';
import type { TaskResult } from '../core/results.js';
import type { Position } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import type { Check, Step } from '../core/step.js';
import type { Target } from '../core/target.js';
import { hasPhrase } from '../core/text.js';
import { execPattern } from '../core/values/pattern.js';
import { renderPattern } from '../core/values/render.js';
import { withoutNulls } from '../extract/ask/ask.js';
import { behaviourOf } from '../verbs/index.js';
import { allowsPass, readsData, scopeOf } from './data-checks.js';
import { type MutationPoint, pathOf, valuesAt } from './mutation-points.js';
import { ERROR_MESSAGE, loopsOver, type Mutation } from './mutations.js';
import { argsOf, type ScopedCheck, type SpecAnalysis } from './spec-analysis.js';

/** `undecided`: only the page or the model could tell, at the given position. */
export type Verdict = { is: 'caught' | 'accepted' } | { is: 'undecided'; at: Position };

/** Leaves out nested steps and checks, and positions, whose source lines may hold other steps' text. */
function serialise(args: unknown): string {
  const isNested = (value: unknown) => typeof value === 'object' && value !== null && 'args' in value;
  return JSON.stringify(args, (key, value) => (key === 'at' || isNested(value) ? undefined : value)) ?? '';
}

export class TaskReplay {
  /** Checks that fail on the real data, and so say nothing about a mutation. */
  readonly failing = new Set<ScopedCheck>();

  private constructor(
    private readonly spec: Spec,
    private readonly analysis: SpecAnalysis,
    readonly task: TaskResult,
  ) {}

  static async of(spec: Spec, analysis: SpecAnalysis, task: TaskResult): Promise<TaskReplay> {
    const replay = new TaskReplay(spec, analysis, task);
    for (const scoped of analysis.checks.filter(({ check }) => readsData(check)))
      if (!(await allowsPass(scoped, scopeOf(spec, task, task.data)))) replay.failing.add(scoped);
    return replay;
  }

  async judge(mutation: Mutation, data: JsonObject): Promise<Verdict> {
    const { point } = mutation;
    if (this.stepFails(mutation, data)) return { is: 'caught' };
    const scope = scopeOf(this.spec, this.task, data);
    const user = this.stepThatUses(point);
    if (mutation.kind === 'emptied' && user && opensValue(user)) return { is: 'caught' };
    let at = user?.at ?? this.judgedGoal();
    for (const scoped of this.analysis.checks.filter(({ order }) => order >= (point.origin?.order ?? 0))) {
      const { check, role } = scoped;
      if (!readsData(check)) {
        if (this.mayNotice(scoped, mutation, data)) at ??= check.at;
      } else if (this.failing.has(scoped)) {
        if (serialise(check.args).includes(String(point.keys[0]))) at ??= check.at;
      } else if (!(await allowsPass(scoped, scope))) {
        if (role !== 'conditional') return { is: 'caught' };
        at ??= check.at;
      }
    }
    return at ? { is: 'undecided', at } : { is: 'accepted' };
  }

  /** Whether a step would fail on the mutated value, without any check. */
  private stepFails({ kind, point }: Mutation, data: JsonObject): boolean {
    const { origin, field, keys, isWhole, path } = point;
    const [before, after] = [valuesAt(this.task.data, path), valuesAt(data, path)];
    const mutated = after.filter((value, index) => !isDeepStrictEqual(value, before[index]));
    if (this.breaksSchema(point, data)) return true;
    if (kind !== 'emptied') {
      const pattern = field?.pattern && renderPattern(field.pattern, scopeOf(this.spec, this.task, data));
      return kind === 'error' && !!pattern && !execPattern(pattern, ERROR_MESSAGE);
    }
    if (this.analysis.steps.some((step) => !step.if && loopsOver(argsOf(step).forEach, point))) return true;
    if (!isWhole || !mutated.some(isEmpty) || (origin && behaviourOf(origin.step).maySaveEmpty)) return false;
    if (!origin || !field) return true;
    const judges = [...this.spec.accept, ...(origin.step.expect ?? [])];
    const isJudged = judges.some((check) => checkDefinition(check).covers?.(check.args, String(keys.at(-1))));
    return !field.optional && !origin.step.optional && !isJudged;
  }

  /** What the model reads must fit the schema that it was asked for. */
  private breaksSchema({ keys, origin }: MutationPoint, data: JsonObject): boolean {
    if (!origin?.field || !('ask' in origin.field)) return false;
    const { schema } = origin.field;
    const fits = (whole: JsonObject) =>
      valuesAt(whole, pathOf(keys.slice(0, 1))).every(
        (value) => isEmpty(value) || !schemaViolation(schema, withoutNulls(value)),
      );
    return fits(this.task.data) && !fits(data);
  }

  private stepThatUses(point: MutationPoint): Step | undefined {
    const later = this.analysis.steps.slice(point.origin?.order ?? 0);
    const [list = '', inItem] = point.path.split('[*]');
    // A loop accepts a list of any length. Only its steps use the items.
    const isLoop = (step: Step) => loopsOver(argsOf(step).forEach, { ...point, path: list });
    const loop = inItem === undefined ? undefined : later.find(isLoop);
    const forEach = loop && String(argsOf(loop).forEach);
    const takesColumn = forEach?.includes('[*].');
    const item = `\${item${takesColumn ? '' : inItem}}`;
    const isItem = forEach !== undefined && mentions(forEach, point);
    return later.find((step) => {
      const text = serialise([step.args]);
      return !isLoop(step) && (mentions(text, point) || (isItem && text.includes(item)));
    });
  }

  private judgedGoal(): Position | undefined {
    const wasJudged = this.task.steps.some(
      ({ id, checks }) => id === 'accept' && checks?.some(({ judge }) => judge),
    );
    return this.spec.accept.length === 0 && wasJudged ? this.spec.goal?.at : undefined;
  }

  /** Whether a page check or a model check looks at the mutated value. */
  private mayNotice({ check }: ScopedCheck, { point }: Mutation, data: JsonObject): boolean {
    if (checkDefinition(check).reads === 'model' || mentions(serialise([check.args]), point)) return true;
    const { see, notSee, element = [] } = check.args as { see?: string; notSee?: string; element?: Target };
    const read = (point.field?.each ?? point.field?.from ?? []).map((entry) => serialise(entry));
    if (element.some((entry) => read.includes(serialise(entry)))) return hasMatchers(check);
    const phrase = see ?? notSee;
    if (typeof phrase !== 'string') return false;
    const wanted = scopeOf(this.spec, this.task, data).label(phrase);
    const shows = (whole: JsonObject) => hasPhrase(JSON.stringify(valuesAt(whole, point.path)), wanted);
    return shows(this.task.data) !== shows(data);
  }
}

/** Whether the text has a `${data.…}` that includes this point. */
function mentions(text: string, { path }: MutationPoint): boolean {
  const plain = (name: string) => `${name.replace(/\[(\*|-?\d+)\]/g, '').trim()}.`;
  return [...text.matchAll(/\$\{\s*data\.([^{}]+)\}/g)].some(([, name = '']) => {
    const [used, own] = [plain(name), plain(path)];
    return own.startsWith(used) || used.startsWith(own);
  });
}

function hasMatchers({ args }: Check): boolean {
  return Object.entries(args as object).some(([key, value]) => key !== 'element' && value !== undefined);
}

/** A `goto` fails on a blank URL. */
function opensValue(step: Step): boolean {
  const { goto = '' } = step.args as { goto?: string };
  return /^\$\{[^{}[\]]+\}$/.test(goto) && !step.if && !step.optional;
}
