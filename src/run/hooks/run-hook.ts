import { Deadline } from '../../core/deadline.js';
import { type JsonObject, mapText } from '../../core/json.js';
import { HOOKS, type Hook, type TaskResult } from '../../core/results.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import { hash } from '../../lock/hash.js';
import { Lock } from '../../lock/index.js';
import { resultOf } from '../pool/retry.js';
import { attempt } from '../task/attempt.js';
import type { RunContext, SetupValues, Task } from '../task/types.js';

export const hookSpecsOf = (settings: Settings): Spec[] => HOOKS.flatMap((hook) => settings[hook] ?? []);

/** Each shard runs the hooks, so each has ids and names of its own for them. */
export async function hookTask(hook: Hook, spec: Spec, { shard }: Settings): Promise<Task> {
  const title = spec.name.toLowerCase().includes(hook) ? spec.name : `${hook}: ${spec.name}`;
  const name = shard ? `${title} (shard ${shard.index}/${shard.total})` : title;
  return { id: hash([hook, shard ?? null], 16), spec: { ...spec, name }, lock: await Lock.open(spec.file) };
}

/** Runs `setup` or `teardown` in this process, with its spec's own retries. Gives what it saved, even if it failed. */
export async function runHook(
  task: Task,
  run: RunContext,
  mark = async () => {},
): Promise<{ result: TaskResult; saved: SetupValues }> {
  const { max, delay } = task.spec.pacing.retries;
  const failures: TaskResult[] = [];
  for (;;) {
    const data: JsonObject = {};
    const tried = { ...task, savesInto: data, attempt: failures.length + 1 };
    const { result, mayRetry } = await attempt(tried, run, { start: async () => {}, mark });
    if (!result.error || !mayRetry || failures.length === max || run.signal.aborted) {
      return { result: resultOf(failures, result), saved: { data, secrets: secretsIn(data, result, run) } };
    }
    failures.push(result);
    await run.reporter.onEvent({ type: 'task.retried', taskId: task.id, error: result.error, wait: delay });
    await new Deadline(LONGEST_DURATION, run.signal).sleep(delay).catch(() => {});
  }
}

/** Whatever the hook's own result masks. A worker, or a later process, would not know these otherwise. */
function secretsIn(data: JsonObject, { data: masked }: TaskResult, run: RunContext): string[] {
  const redactor = new Redactor(run.secrets);
  const shown = textsIn(masked);
  return [...textsIn(data)].flatMap((text) => {
    if (shown.has(text)) return [];
    const parts = redactor.spans(text).map(([from, to]) => text.slice(from, to));
    return parts.length > 0 ? parts : text;
  });
}

function textsIn(data: JsonObject): Set<string> {
  const texts = new Set<string>();
  // A PIN may have been read as a number.
  const asText = JSON.parse(
    JSON.stringify(data, (_, value) => (typeof value === 'number' ? String(value) : value)),
  );
  mapText(asText, (text) => texts.add(text).size);
  return texts;
}
