// Finds a criterion that passes on every passed task, and fails on the mutated data.
import { stringify } from 'yaml';
import type { JsonObject } from '../core/json.js';
import type { TaskResult } from '../core/results.js';
import type { Spec } from '../core/spec.js';
import type { Check } from '../core/step.js';
import { printable } from '../report/printable.js';
import { loadDocument } from '../spec/document.js';
import { readSpec } from '../spec/read-spec.js';
import { candidatesFor } from './candidates.js';
import { holds, scopeOf } from './data-checks.js';
import type { MutationPoint } from './mutation-points.js';
import type { Mutation } from './mutations.js';

interface Criterion {
  /** One line of an `accept` list. */
  line: string;
  check: Check;
}

export interface Suggestion {
  line: string;
  /** In how many of the tasks that missed the mutation. */
  catches: number;
}

export class Suggester {
  private readonly validity = new Map<string, boolean>();
  private readonly chosen = new Map<Criterion, MutationPoint>();

  constructor(
    private readonly spec: Spec,
    private readonly points: MutationPoint[],
    private readonly passed: () => Iterable<TaskResult>,
  ) {}

  /** The criterion that catches the mutation in most of these tasks. Earlier suggestions are tried first. */
  async find(mutation: Mutation, tasks: TaskResult[]): Promise<Suggestion | undefined> {
    const [first] = tasks;
    if (!first) return undefined;
    const written = candidatesFor(mutation, scopeOf(this.spec, first, first.data), this.points);
    const earlier = [...this.chosen].flatMap(([criterion, point]) =>
      point === mutation.point ? criterion : [],
    );
    let best: (Criterion & Suggestion) | undefined;
    for (const criterion of [...earlier, ...written.flatMap((each) => criterionOf(each) ?? [])]) {
      let catches = 0;
      for (const task of tasks)
        if (!(await this.holdsOn(criterion, task, mutation.apply(task.data)))) catches++;
      if (catches > (best?.catches ?? 0) && (await this.isValid(criterion))) best = { ...criterion, catches };
      if (best?.catches === tasks.length) break;
    }
    if (best) this.chosen.set(best, mutation.point);
    return best && { line: best.line, catches: best.catches };
  }

  private holdsOn({ check }: Criterion, task: TaskResult, data = task.data): Promise<boolean> {
    return holds(check, () => [scopeOf(this.spec, task, data)]);
  }

  private async isValid(criterion: Criterion): Promise<boolean> {
    const { line } = criterion;
    if (!this.validity.has(line)) {
      // The user could not copy characters that a terminal does not show.
      let isValid = printable(line) === line;
      for (const task of this.passed()) {
        isValid &&= await this.holdsOn(criterion, task);
        if (!isValid) break;
      }
      this.validity.set(line, isValid);
    }
    return this.validity.get(line) === true;
  }
}

/** Formats a criterion for pasting, and loads that same text to be sure that a run accepts it. */
function criterionOf(written: JsonObject): Criterion | undefined {
  const flow = stringify(written, { collectionStyle: 'flow', lineWidth: 0, singleQuote: true });
  const line = `- ${flow.trim().replace(/\[ (.*) \] \}$/, '[$1] }')}`;
  const document = loadDocument('_criterion.yaml', '.', 'subflow', `accept:\n  ${line}\n`);
  if (!document.root || document.problems.length > 0) return undefined;
  const { spec, findings } = readSpec(
    document,
    document.root,
    {
      workspace: { varNames: new Set(), subflow: () => document },
      config: { folder: '.', base: {}, profile: {}, problems: [], incomplete: false },
      vars: {},
      lacksModel: false,
    },
    true,
  );
  const [check] = spec.accept;
  return check && findings.problems.length === 0 ? { line, check } : undefined;
}
