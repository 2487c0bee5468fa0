import { EnvironmentError } from '../core/errors.js';
import type { Hook } from '../core/results.js';
import { hookTask, runHook } from '../run/hooks/run-hook.js';
import type { RunContext, SetupValues } from '../run/task/types.js';

/** Runs a whole session between the config's `setup` and `teardown`, so starting over does not seed again. */
export async function betweenHooks<T>(
  run: RunContext,
  session: (setup?: SetupValues) => Promise<T>,
): Promise<T> {
  const failures: string[] = [];
  const perform = async (hook: Hook, signal: AbortSignal, setup?: SetupValues) => {
    const spec = run.settings[hook];
    if (!spec) return undefined;
    const task = await hookTask(hook, spec, run.settings);
    const settings = { ...run.settings, screenshots: 'off' as const };
    const { result, saved } = await runHook({ ...task, setup }, { ...run, settings, signal });
    if (result.error)
      failures.push(`The ${hook} did not pass, at ${result.error.at ?? spec.path}: ${result.error.message}`);
    return saved;
  };
  const setup = await perform('setup', run.signal);
  const ending = failures.length > 0 ? undefined : session(setup);
  await ending?.catch(() => {});
  await perform('teardown', new AbortController().signal, setup);
  if (!ending || failures.length > 0) throw new EnvironmentError(failures.join('\n'));
  return ending;
}
