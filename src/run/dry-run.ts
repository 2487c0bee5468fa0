// What a run would do. It is prepared as a real one is, and then nothing is started or written.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { repeatOf } from '../core/repeats.js';
import type { TaskInfo } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import { planHooks, readHookState } from './hooks/hook-state.js';
import { hookSpecsOf } from './hooks/run-hook.js';
import type { SpecQueue } from './pool/spec-queue.js';
import { Preparation } from './prepare.js';
import { maskError } from './secrets/mask-error.js';
import { RunSecrets } from './secrets/run-secrets.js';
import { skippedResult } from './task/unrun-results.js';

/** Gets everything with its secrets masked. */
export interface DryRunListener {
  onTask(task: TaskInfo): Promise<void>;
  onNote(message: string): Promise<void>;
}

/** `done` is how many tasks would keep their results. With `mayGrow`, more tasks are found during the run. */
export async function dryRun(
  specs: Spec[],
  settings: Settings,
  { onTask, onNote }: DryRunListener,
): Promise<{ tasks: number; done?: number; mayGrow: boolean }> {
  const prepared = new Preparation(specs, settings, true);
  // As for a resume, so that the password fields that earlier runs found are masked.
  const secrets = new RunSecrets([...specs, ...hookSpecsOf(settings)], { ...settings, resume: true });
  const masked = secrets.guard({
    onEvent(event) {
      if (event.type === 'task.ended') return onTask(event.result);
      if (event.type === 'run.warned') return onNote(event.message);
    },
  });
  try {
    await secrets.readRows();
    await prepared.read();
    const runs = join(settings.out, 'runs');
    if (existsSync(runs)) await secrets.open(join(runs, 'dry-run'));
    const { done } = prepared.size;
    const notes = [
      ...hookNotes(prepared, settings),
      ...prepared.warnings(),
      ...prepared.queues.flatMap(notesOn),
    ];
    let tasks = 0;
    for (const queue of prepared.queues) {
      for (let job = queue.take(0); job; job = queue.take(0), tasks++) {
        const repeat = settings.repeatEach && repeatOf(job.task.id);
        await masked.onEvent({
          type: 'task.ended',
          result: { ...skippedResult(job.task, settings), repeat },
        });
      }
    }
    for (const message of notes) await masked.onEvent({ type: 'run.warned', message });
    return { tasks, done, mayGrow: prepared.queues.some(laterRowsOf) };
  } catch (error) {
    throw maskError(error, secrets.registry.redactor);
  } finally {
    prepared.close();
  }
}

/** Where rows come from that only the run can know. */
function laterRowsOf({ spec, backlog }: SpecQueue): string | undefined {
  const source = spec.rows?.source;
  if (backlog) return undefined;
  return source?.kind === 'result' ? `\`${source.field}\` of ${source.spec}` : 'the site';
}

function notesOn(queue: SpecQueue): string[] {
  const { spec, backlog } = queue;
  const [source, interrupted] = [laterRowsOf(queue), backlog?.interrupted.length];
  return [
    source && `The tasks of ${spec.path} are known only during the run: its rows come from ${source}.`,
    interrupted &&
      `${spec.path} has ${counted(interrupted, 'task')} that had begun to act when the run was killed, and would not run again.`,
  ].filter((note) => typeof note === 'string');
}

function hookNotes({ continuedDir, hasTasks }: Preparation, settings: Settings): string[] {
  const { setup, teardown, privateDir } = settings;
  if (!setup && !teardown) return [];
  const state = continuedDir ? readHookState(continuedDir) : {};
  const hasValues = state.valuesFile !== undefined && existsSync(join(privateDir, 'setup', state.valuesFile));
  const plan = planHooks(state, settings, hasTasks, hasValues);
  return [
    ...(setup && plan.setup === 'run' ? [`The setup, ${setup.path}, would run first.`] : []),
    ...(teardown && plan.teardown === 'run' ? [`The teardown, ${teardown.path}, would run last.`] : []),
  ];
}
