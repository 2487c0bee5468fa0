// What the page looked like at a task's failing step, when the task last passed.
import type { StepResult, TaskResult } from '../../core/results.js';
import { copyImage } from '../images.js';
import type { LastPass } from '../page-data.js';
import { readResults } from '../stored-run.js';
import { failingStep } from '../wording.js';
import type { IndexedTask } from './outcome-index.js';

/** Copies the screenshot into `dir`, so that the report outlives the other run. Undefined if it is gone. */
export function lastPassOf(
  failed: TaskResult,
  place: NonNullable<IndexedTask['pass']>,
  from: { id: string; dir: string },
  dir: string,
): LastPass | undefined {
  const [passed] = readResults(from.dir, [place]);
  if (!passed) return undefined;
  const same = sameStep(failingStep(failed), passed.steps);
  const until = same ? passed.steps.indexOf(same) + 1 : undefined;
  const step = passed.steps.slice(0, until).findLast(({ shot }) => shot);
  if (!step?.shot) return undefined;
  const found = { startedAt: passed.startedAt, step: step.name, shot: step.shot };
  if (from.dir === dir) return { ...found, repeat: passed.repeat };
  const path = `shots/${failed.id}-passed.jpg`;
  const isCopied = copyImage({ dir: from.dir, path: step.shot.path }, { dir, path });
  return isCopied ? { ...found, shot: { ...step.shot, path }, run: from.id } : undefined;
}

/** By name first, because the spec may have been edited since. */
function sameStep(failing: StepResult | undefined, steps: StepResult[]): StepResult | undefined {
  const named = steps.filter(({ name }) => name === failing?.name);
  const inRound = named.filter(({ round }) => round === failing?.round);
  const hasId = ({ id }: StepResult) => id === failing?.id;
  return inRound.find(hasId) ?? inRound[0] ?? named.at(-1) ?? steps.find(hasId);
}
