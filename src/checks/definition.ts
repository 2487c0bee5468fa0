import type { UserBrowser } from '../browser/context/user-browser.js';
import type { Deadline } from '../core/deadline.js';
import type { Syntax } from '../core/definition.js';
import type { CheckResult, Judgement } from '../core/results.js';
import { type Fields, object, type ReadFields, refine } from '../core/shape.js';
import type { Spec } from '../core/spec.js';
import type { Scope } from '../core/values/scope.js';
import type { Template } from '../core/values/template.js';
import type { TaskModel } from '../model/index.js';
import type { Judge } from './judge.js';

export interface CheckContext {
  readonly spec: Pick<Spec, 'hosts'>;
  readonly browser: UserBrowser;
  readonly scope: Scope;
  readonly deadline: Deadline;
  readonly judge: Judge;
  /** Undefined when none is set. */
  readonly model?: TaskModel;
  /** Present only where the results are reported, which those of a condition are not. */
  readonly report?: object;
  /** Notes in the reports that a chain's first entry did not match. */
  noteFallback(note: string): void;
}

/** The result of one attempt at a check. Both texts finish a sentence: "Expected …", "found …". */
export interface Observation {
  holds: boolean;
  expected: string;
  actual: string;
  /** It depends on something being absent, which only a settled, healthy page can show. */
  restsOnAbsence?: boolean;
  /** For `noteFallback`, if this attempt is the one that counts. */
  fallback?: string;
  judge?: Judgement;
  /** What it needs is missing, so it is an error, and is not tried again. */
  cannotTell?: boolean;
  isNewBaseline?: true;
  /** Writes what it compared into the run's folder. It is called only for the attempt that counts. */
  keepImages?(): Promise<CheckResult['images']>;
}

interface Behaviour<A> {
  /** Checks on the page are retried until they hold. Data does not change, and a model is asked once. */
  reads: 'page' | 'data' | 'model';
  /** With these options it `reads` the model instead. */
  asksModel?(args: A): boolean;
  label(args: A): Template;
  observe(args: A, context: CheckContext): Promise<Observation>;
  /** Whether it says anything about the extracted field of this name. */
  covers?(args: A, name: string): boolean;
}

export type CheckDefinition = Syntax & Behaviour<unknown>;

export function defineCheck<F extends Fields>(
  definition: Behaviour<ReadFields<F>> & {
    key: keyof F & string;
    example: string;
    fields: F;
    validate?(args: ReadFields<F>): string | undefined;
  },
): CheckDefinition {
  const { read } = refine(object(definition.fields), (args) => definition.validate?.(args));
  return { ...definition, read };
}
