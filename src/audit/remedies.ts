// Finds a criterion that holds on every passed task, and fails on spoiled data.
import type { TaskResult } from '../core/results.js';
import type { Spec } from '../core/spec.js';
import { printable } from '../report/printable.js';
import { candidatesFor } from './candidates.js';
import { type Criterion, criterionOf } from './criterion.js';
import { holds, scopeOf } from './replay.js';
import type { Spoiling } from './spoilings.js';
import type { Spot } from './spots.js';

export interface Remedy {
  line: string;
  /** In how many of the tasks that it was needed for. */
  catches: number;
}

export class Remedies {
  private readonly soundness = new Map<string, boolean>();
  private readonly chosen = new Map<Criterion, Spot>();

  constructor(
    private readonly spec: Spec,
    private readonly spots: Spot[],
    private readonly passed: () => Iterable<TaskResult>,
  ) {}

  /** The one that catches it in most of these tasks. Those that are suggested already come first. */
  async find(spoiling: Spoiling, tasks: TaskResult[]): Promise<Remedy | undefined> {
    const [first] = tasks;
    if (!first) return undefined;
    const written = candidatesFor(spoiling, scopeOf(this.spec, first, first.data), this.spots);
    const earlier = [...this.chosen].flatMap(([criterion, spot]) =>
      spot === spoiling.spot ? criterion : [],
    );
    let best: (Criterion & Remedy) | undefined;
    for (const criterion of [...earlier, ...written.flatMap((each) => criterionOf(each) ?? [])]) {
      let catches = 0;
      for (const task of tasks)
        if (!(await this.holdsOn(criterion, task, spoiling.apply(task.data)))) catches++;
      if (catches > (best?.catches ?? 0) && (await this.isSound(criterion))) best = { ...criterion, catches };
      if (best?.catches === tasks.length) break;
    }
    if (best) this.chosen.set(best, spoiling.spot);
    return best && { line: best.line, catches: best.catches };
  }

  private holdsOn({ check }: Criterion, task: TaskResult, data = task.data): Promise<boolean> {
    return holds(check, () => [scopeOf(this.spec, task, data)]);
  }

  private async isSound(criterion: Criterion): Promise<boolean> {
    const { line } = criterion;
    if (!this.soundness.has(line)) {
      // What a terminal would not show could not be pasted from it.
      let isSound = printable(line) === line;
      for (const task of this.passed()) {
        isSound &&= await this.holdsOn(criterion, task);
        if (!isSound) break;
      }
      this.soundness.set(line, isSound);
    }
    return this.soundness.get(line) === true;
  }
}
