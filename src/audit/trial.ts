// What a run would have made of one task's data, had it come out spoiled.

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
import { lookUp } from '../core/values/path.js';
import { execPattern } from '../core/values/pattern.js';
import { renderPattern } from '../core/values/render.js';
import { withoutNulls } from '../extract/ask/ask.js';
import { behaviourOf } from '../verbs/index.js';
import { argsOf, type Guard, type Survey } from './origins.js';
import { letsPass, readsData, scopeOf } from './replay.js';
import { ERROR_MESSAGE, loopsOver, type Spoiling } from './spoilings.js';
import { pathOf, type Spot } from './spots.js';

/** `open`: only the page or the model could tell, at the place that is given. */
export type Verdict = { is: 'caught' | 'accepted' } | { is: 'open'; at: Position };

const valuesAt = (data: JsonObject, path: string) => lookUp(data, path).map(({ value }) => value ?? null);

/** Without positions, whose source lines hold their neighbours' text, and without steps and checks inside. */
function written(args: unknown): string {
  const isNested = (value: unknown) => typeof value === 'object' && value !== null && 'args' in value;
  return JSON.stringify(args, (key, value) => (key === 'at' || isNested(value) ? undefined : value)) ?? '';
}

export class Trial {
  /** Checks that do not let the real data pass, so nothing can be learnt from them. */
  readonly unmet = new Set<Guard>();

  private constructor(
    private readonly spec: Spec,
    private readonly survey: Survey,
    readonly task: TaskResult,
  ) {}

  static async of(spec: Spec, survey: Survey, task: TaskResult): Promise<Trial> {
    const trial = new Trial(spec, survey, task);
    for (const guard of survey.guards.filter(({ check }) => readsData(check)))
      if (!(await letsPass(guard, scopeOf(spec, task, task.data)))) trial.unmet.add(guard);
    return trial;
  }

  async judge(spoiling: Spoiling, data: JsonObject): Promise<Verdict> {
    const { spot } = spoiling;
    if (this.stepRefuses(spoiling, data)) return { is: 'caught' };
    const scope = scopeOf(this.spec, this.task, data);
    const user = this.stepThatUses(spot);
    if (spoiling.kind === 'emptied' && user && opensValue(user)) return { is: 'caught' };
    let at = user?.at ?? this.judgedGoal();
    for (const guard of this.survey.guards.filter(({ order }) => order >= (spot.origin?.order ?? 0))) {
      const { check, role } = guard;
      if (!readsData(check)) {
        if (this.mayNotice(guard, spoiling, data)) at ??= check.at;
      } else if (this.unmet.has(guard)) {
        if (written(check.args).includes(String(spot.route[0]))) at ??= check.at;
      } else if (!(await letsPass(guard, scope))) {
        if (role !== 'conditional') return { is: 'caught' };
        at ??= check.at;
      }
    }
    return at ? { is: 'open', at } : { is: 'accepted' };
  }

  /** The steps that read a value fail by themselves on some. */
  private stepRefuses({ kind, spot }: Spoiling, data: JsonObject): boolean {
    const { origin, field, route, isWhole, path } = spot;
    const [before, after] = [valuesAt(this.task.data, path), valuesAt(data, path)];
    const fresh = after.filter((value, index) => !isDeepStrictEqual(value, before[index]));
    if (this.breaksSchema(spot, data)) return true;
    if (kind !== 'emptied') {
      const pattern = field?.pattern && renderPattern(field.pattern, scopeOf(this.spec, this.task, data));
      return kind === 'error' && !!pattern && !execPattern(pattern, ERROR_MESSAGE);
    }
    if (this.survey.steps.some((step) => !step.if && loopsOver(argsOf(step).forEach, spot))) return true;
    if (!isWhole || !fresh.some(isEmpty) || (origin && behaviourOf(origin.step).maySaveEmpty)) return false;
    if (!origin || !field) return true;
    const judges = [...this.spec.accept, ...(origin.step.expect ?? [])];
    const isJudged = judges.some((check) =>
      checkDefinition(check).covers?.(check.args, String(route.at(-1))),
    );
    return !field.optional && !origin.step.optional && !isJudged;
  }

  /** What the model reads must fit the schema that it was asked for. */
  private breaksSchema({ route, origin }: Spot, data: JsonObject): boolean {
    if (!origin?.field || !('ask' in origin.field)) return false;
    const { schema } = origin.field;
    const fits = (whole: JsonObject) =>
      valuesAt(whole, pathOf(route.slice(0, 1))).every(
        (value) => isEmpty(value) || !schemaViolation(schema, withoutNulls(value)),
      );
    return fits(this.task.data) && !fits(data);
  }

  private stepThatUses(spot: Spot): Step | undefined {
    const later = this.survey.steps.slice(spot.origin?.order ?? 0);
    const [list = '', inItem] = spot.path.split('[*]');
    // A loop takes a shorter or longer list as it comes, and only its steps use the items.
    const isLoop = (step: Step) => loopsOver(argsOf(step).forEach, { ...spot, path: list });
    const loop = inItem === undefined ? undefined : later.find(isLoop);
    const forEach = loop && String(argsOf(loop).forEach);
    const takesColumn = forEach?.includes('[*].');
    const item = `\${item${takesColumn ? '' : inItem}}`;
    const isItem = forEach !== undefined && mentions(forEach, spot);
    return later.find((step) => {
      const text = written([step.args]);
      return !isLoop(step) && (mentions(text, spot) || (isItem && text.includes(item)));
    });
  }

  private judgedGoal(): Position | undefined {
    const wasJudged = this.task.steps.some(
      ({ id, checks }) => id === 'accept' && checks?.some(({ judge }) => judge),
    );
    return this.spec.accept.length === 0 && wasJudged ? this.spec.goal?.at : undefined;
  }

  /** Whether a check on the page, or by the model, looks at what was spoiled. */
  private mayNotice({ check }: Guard, { spot }: Spoiling, data: JsonObject): boolean {
    if (checkDefinition(check).reads === 'model' || mentions(written([check.args]), spot)) return true;
    const { see, notSee, element = [] } = check.args as { see?: string; notSee?: string; element?: Target };
    const read = (spot.field?.each ?? spot.field?.from ?? []).map((entry) => written(entry));
    if (element.some((entry) => read.includes(written(entry)))) return hasMatchers(check);
    const phrase = see ?? notSee;
    if (typeof phrase !== 'string') return false;
    const wanted = scopeOf(this.spec, this.task, data).label(phrase);
    const shows = (whole: JsonObject) => hasPhrase(JSON.stringify(valuesAt(whole, spot.path)), wanted);
    return shows(this.task.data) !== shows(data);
  }
}

/** Whether text has a `${data.…}` that takes in this spot. */
function mentions(text: string, { path }: Spot): boolean {
  const plain = (name: string) => `${name.replace(/\[(\*|-?\d+)\]/g, '').trim()}.`;
  return [...text.matchAll(/\$\{\s*data\.([^{}]+)\}/g)].some(([, name = '']) => {
    const [used, own] = [plain(name), plain(path)];
    return own.startsWith(used) || used.startsWith(own);
  });
}

function hasMatchers({ args }: Check): boolean {
  return Object.entries(args as object).some(([key, value]) => key !== 'element' && value !== undefined);
}

/** A `goto` fails on a blank address. */
function opensValue(step: Step): boolean {
  const { goto = '' } = step.args as { goto?: string };
  return /^\$\{[^{}[\]]+\}$/.test(goto) && !step.if && !step.optional;
}
