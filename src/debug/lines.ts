import { UsageError } from '../core/errors.js';
import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import { compile, walk } from '../machine/compile.js';

/** The step that `LINE` or `FILE:LINE` is part of. A line before the first step means that step. */
export function stepAt(place: string, spec: Spec): Step {
  const [, name, line] = /^(?:(.+):)?(\d+)$/.exec(place) ?? [];
  if (!line)
    throw new UsageError('Give a line of the spec, as in 12, or of a sub-flow, as in _login.yaml:3.');
  const isInFile = ({ at }: Step) => (name ? `/${at.file}`.endsWith(`/${name}`) : at.file === spec.path);
  const steps = walk(compile(spec).states)
    .map(({ state }) => state.step)
    .filter((step) => isInFile(step) && (step.verb !== 'accept' || spec.accept.length > 0))
    .sort((a, b) => a.at.line - b.at.line);
  const begun = steps.findLast(({ at }) => at.line <= Number(line));
  const step = steps.find(({ at }) => at.line === begun?.at.line) ?? steps[0];
  if (!step) throw new UsageError(`The spec has no steps in ${name ?? spec.path}.`);
  return step;
}
