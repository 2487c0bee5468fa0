// The library. Each function loads what it needs when called, so importing this costs nothing.
import type { Spec } from './core/spec.js';
import type { PlanFormat } from './machine/index.js';
import type { RunOptions, RunOutcome } from './run/index.js';
import type { ProjectOptions } from './spec/index.js';

export { EnvironmentError, type ErrorCode, UsageError } from './core/errors.js';
export type { Reporter, RunEvent } from './core/events.js';
export type * from './core/results.js';
export type { Position, Problem } from './core/source.js';
export type { PlanFormat, RunOptions, RunOutcome, Spec };

/** Which specs, and the settings that the command takes as flags. */
export type Options = Omit<ProjectOptions, 'purpose'>;

/** Runs specs. A task that fails is counted in the summary; only a UsageError or EnvironmentError rejects. */
export async function run({ signal, reporters, ...options }: Options & RunOptions): Promise<RunOutcome> {
  const { withNoStaleReports } = await import('./run/stale-reports.js');
  return withNoStaleReports(options, async () => {
    const { loadProject } = await import('./spec/index.js');
    const { specs, settings } = await loadProject({ ...options, purpose: 'run' });
    const { runSpecs } = await import('./run/index.js');
    return runSpecs(specs, settings, { signal, reporters });
  });
}

/** Loads specs, or rejects with a UsageError whose `problems` are every mistake in them. */
export async function validate(options: Options): Promise<Spec[]> {
  const { loadProject } = await import('./spec/index.js');
  const { specs } = await loadProject({ ...options, purpose: 'inspect' });
  return specs;
}

/** Describes the state machine of each spec. */
export async function plan({
  format = 'text',
  ...options
}: Options & { format?: PlanFormat }): Promise<string[]> {
  const { loadProject } = await import('./spec/index.js');
  const { specs, settings } = await loadProject({ ...options, purpose: 'inspect' });
  const { redactor } = (await import('./run/secrets/collect-secrets.js')).registryFor(specs, settings);
  const { compile, describeMachine } = await import('./machine/index.js');
  return specs.map((spec) => redactor.text(describeMachine(compile(spec), format)));
}
