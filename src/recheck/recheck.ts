// Makes a new run from stored results, judged by the specs' present checks.
import type { Reporter, RunEvent } from '../core/events.js';
import { groupedBy } from '../core/group.js';
import { HOOKS, type TaskResult } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { copyCheckImages } from '../report/images.js';
import { broadcast, createRunFolder, fileReporters } from '../report/index.js';
import { readManifest } from '../report/manifest.js';
import { readResults } from '../report/stored-run.js';
import { copyTaskFiles } from '../run/folder/journal.js';
import { RunTotals } from '../run/folder/totals.js';
import { type HookState, readHookState, writeHookState } from '../run/hooks/hook-state.js';
import { hookSpecsOf } from '../run/hooks/run-hook.js';
import type { RunOutcome } from '../run/index.js';
import { RunSecrets } from '../run/secrets/run-secrets.js';
import { writeRunState } from './run-state.js';
import { readStored, type StoredSpec } from './stored-runs.js';
import { TaskJudge } from './task-judge.js';

/** How many tasks were judged again, and what became of them. */
export interface Tally {
  runs: string[];
  judged: number;
  gained: number;
  lost: number;
  unjudged: number;
  /** They did not come to their last checks. */
  untouched: number;
  /** They had acted and passed, and pass no more. */
  mayRepeat: number;
}

/** The `display` gets the warnings, the tasks whose outcome changed, and the end. */
export async function recheck(
  specs: Spec[],
  settings: Settings,
  display: (dir: string) => Reporter,
): Promise<RunOutcome & { tally: Tally }> {
  const secrets = new RunSecrets([...specs, ...hookSpecsOf(settings)], settings);
  await secrets.readRows();
  const { plan, stored } = await readStored(specs, settings);
  const bases = [...new Set(stored.map(({ sources: [base] }) => base.run))].sort((a, b) =>
    a.listing.id < b.listing.id ? -1 : 1,
  );
  const hookDir = bases.at(-1)?.listing.dir as string;
  const hooks = readHookState(hookDir);
  const hookResults = HOOKS.flatMap((hook) => hooks[hook]?.result ?? []);
  const all = stored.flatMap(({ tasks }) => tasks);
  const missing = all.filter(({ outcome }) => !outcome).length;
  const wasCutShort = bases.some(
    ({ listing }) => !listing.ended || readManifest(listing.dir).summary?.interrupted,
  );
  const runs = bases.map(({ listing }) => listing.id);

  const { id, dir, startedAt } = await createRunFolder(settings.out);
  const files = secrets.guard(broadcast(fileReporters(dir, settings)));
  const shown = secrets.guard(display(dir));
  const emit = async (event: RunEvent, isShown = true) => {
    await files.onEvent(event);
    if (isShown) await shown.onEvent(event);
  };
  const totals = new RunTotals();
  const end = (result: TaskResult, isShown: boolean) => {
    totals.add(result);
    return emit({ type: 'task.ended', result }, isShown);
  };
  const warn = (message: string, isShown = true) => emit({ type: 'run.warned', message }, isShown);

  await emit({ type: 'run.started', run: { id, startedAt, tasks: all.length + hookResults.length } }, false);
  await warn(`Nothing was run: these are the results of run ${runs.join(', ')}, judged again.`, false);
  carryHooks(hooks, hookResults, hookDir, dir);
  for (const result of hookResults) await end(result, result.status !== 'passed');
  const tally: Tally = { runs, judged: 0, gained: 0, lost: 0, unjudged: 0, untouched: 0, mayRepeat: 0 };
  for (const each of stored) {
    const judge = new TaskJudge(each.spec, each.keys);
    for (const before of carryResults(each, dir)) {
      const after = await judge.judge(before);
      count(tally, before, after);
      await end(after ?? before, after !== undefined && after.status !== before.status);
    }
  }
  if (tally.mayRepeat > 0)
    await warn(
      `--rerun-failed would repeat the actions of ${counted(tally.mayRepeat, 'task')} that had passed before.`,
    );
  if (missing > 0)
    await warn(`That run has no result for ${counted(missing, 'task')}. Continue with --resume.`);

  writeRunState(dir, plan, stored);
  const durations = await Promise.all(bases.map((run) => run.duration()));
  const summary = totals.summary(Math.max(...durations), wasCutShort || missing > 0);
  await emit({ type: 'run.ended', summary });
  return { id, dir, summary, tally };
}

/** The results, one at a time and as the new run names them. Their screenshots and downloads are copied `into` it. */
function* carryResults({ spec, tasks }: StoredSpec, into: string): Generator<TaskResult> {
  const ended = tasks.flatMap((task) => (task.outcome ? { ...task.outcome, task } : []));
  copyTaskFiles(ended, into);
  for (const [dir, group] of groupedBy(ended, (each) => each.dir)) {
    const entries = group.sort((a, b) => a.entry.start - b.entry.start).map(({ entry }) => entry);
    let index = 0;
    for (const result of readResults(dir, entries)) {
      copyCheckImages(result, dir, into);
      yield {
        ...result,
        id: group[index++]?.task.id ?? result.id,
        spec: spec.path,
        name: spec.name,
        tags: spec.tags,
      };
    }
  }
}

/** `setup` and `teardown` keep their results, and a resume goes on from where they were. */
function carryHooks(state: HookState, results: TaskResult[], dir: string, into: string): void {
  if (Object.keys(state).length > 0) writeHookState(into, state);
  copyTaskFiles(
    results.map(({ id }) => ({ id, dir })),
    into,
  );
  for (const result of results) copyCheckImages(result, dir, into);
}

function count(tally: Tally, before: TaskResult, after?: TaskResult): void {
  tally[after ? 'judged' : 'untouched']++;
  if (!after) return;
  if (after.status === 'error') tally.unjudged++;
  else if (after.status !== before.status) tally[after.status === 'passed' ? 'gained' : 'lost']++;
  if (before.status === 'passed' && after.status !== 'passed' && before.acted) tally.mayRepeat++;
}
