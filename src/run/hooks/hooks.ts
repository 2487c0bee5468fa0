import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import { writePrivateText } from '../../core/files/private-files.js';
import { HOOKS, type Hook, type TaskResult } from '../../core/results.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import { checkImagesOf, copyImage } from '../../report/images.js';
import type { RunTotals } from '../folder/totals.js';
import type { SpecQueue } from '../pool/spec-queue.js';
import { mask } from '../secrets/mask-result.js';
import type { Runner } from '../task/attempt.js';
import type { RunContext, SetupValues, Task } from '../task/types.js';
import {
  digestOf,
  type HookPlan,
  type HookRecord,
  type HookState,
  planHooks,
  readHookState,
  writeHookState,
} from './hook-state.js';
import { hookTask, runHook } from './run-hook.js';

/** A run's `setup` and `teardown`. They are reported as tasks, but are no part of its rows, shards or repeats. */
export class Hooks {
  private readonly tasks = new Map<Hook, Task>();
  private readonly used = new Map<Spec, SetupValues>();
  private plan: HookPlan = {};
  private state: HookState = {};
  private values?: SetupValues;
  private pastDir?: string;

  constructor(private readonly settings: Settings) {}

  /** How many results they add to the run. */
  get count(): number {
    return this.tasks.size;
  }

  /** Decides what will run, and changes nothing. `pastDir` is the folder of the run that is continued. */
  async read(hasTasks: boolean, pastDir?: string): Promise<void> {
    const { settings } = this;
    if (!settings.setup && !settings.teardown) return;
    this.pastDir = pastDir;
    this.state = pastDir ? readHookState(pastDir) : {};
    // Without them, `planHooks` does not keep the setup.
    this.values = this.valuesFile
      ? await readFile(this.valuesFile, 'utf8')
          .then(JSON.parse)
          .catch(() => undefined)
      : undefined;
    this.plan = planHooks(this.state, settings, hasTasks, this.values !== undefined);
    for (const hook of HOOKS) {
      const spec = settings[hook];
      if (spec && this.plan[hook]) this.tasks.set(hook, await hookTask(hook, spec, settings));
    }
  }

  /** Carries the earlier run's state over at once, in case this one cannot start. */
  open(dir: string): void {
    const { pastDir, state } = this;
    if (!pastDir || pastDir === dir) return;
    writeHookState(dir, state);
    for (const result of HOOKS.flatMap((hook) => state[hook]?.result ?? [])) {
      for (const path of [...checkImagesOf(result), ...result.steps.flatMap(({ shot }) => shot?.path ?? [])])
        copyImage({ dir: pastDir, path }, { dir, path });
    }
  }

  /** Gives each task what it uses of the setup's values, and keeps them in its result for `audit`. */
  serving(runner: Runner, run: RunContext): Runner {
    return {
      workers: runner.workers,
      attempt: async (task, control) => {
        const setup = this.valuesFor(task.spec);
        const attempt = await runner.attempt({ ...task, setup }, control);
        const { values } = attempt.result;
        if (!setup || !values) return attempt;
        const redactor = new Redactor(run.secrets);
        for (const secret of setup.secrets) redactor.add(secret);
        Object.assign(values, mask({ setup: setup.data }, redactor));
        return attempt;
      },
    };
  }

  /** Runs `work` between the hooks. After a setup that did not pass, the queues skip their tasks. */
  async around(
    work: () => Promise<void>,
    run: RunContext,
    queues: SpecQueue[],
    totals: RunTotals,
  ): Promise<void> {
    if (this.count === 0 || (run.signal.aborted && !this.pastDir)) return work();
    const report = async (hook: Hook, context: RunContext) => {
      const result = await this.resultOf(hook, context);
      if (!result) return undefined;
      totals.add(result);
      await run.reporter.onEvent({ type: 'task.ended', result });
      return result;
    };
    if (this.plan.setup === 'run') {
      await this.forgetValues();
      this.state = {};
      writeHookState(run.dir, this.state);
    }
    try {
      const setup = await report('setup', run);
      for (const secret of this.values?.secrets ?? []) run.secrets.learn(secret);
      if (setup && setup.status !== 'passed')
        for (const queue of queues) queue.stopped = `The setup, ${setup.spec}, did not pass.`;
      await work();
    } finally {
      // Ctrl-C does not stop it.
      const teardown = await report('teardown', { ...run, signal: new AbortController().signal });
      if (teardown ? teardown.status === 'passed' : totals.allPassed && !run.signal.aborted)
        await this.forgetValues();
    }
  }

  private async resultOf(hook: Hook, run: RunContext): Promise<TaskResult | undefined> {
    const task = this.tasks.get(hook);
    if (!task) return undefined;
    if (this.plan[hook] === 'keep') return this.state[hook]?.result;
    const record: HookRecord = { digest: digestOf(hook, this.settings) };
    const save = () => writeHookState(run.dir, Object.assign(this.state, { [hook]: record }));
    const mark = async () => {
      record.hasActed = true;
      save();
    };
    const { result, saved } = await runHook({ ...task, setup: this.values }, run, mark);
    record.result = { ...result, hook };
    if (hook === 'setup') {
      this.values = saved;
      this.state.valuesFile = `${randomUUID()}.json`;
      // They may hold secrets, so they stay out of the run's folder.
      await writePrivateText(this.valuesFile as string, JSON.stringify(saved));
    }
    save();
    if (!this.settings.frozen)
      await task.lock
        .save(task.spec)
        .catch((error) => run.reporter.onEvent({ type: 'run.warned', message: messageOf(error) }));
    return record.result;
  }

  private get valuesFile(): string | undefined {
    const { valuesFile } = this.state;
    return valuesFile && join(this.settings.privateDir, 'setup', basename(valuesFile));
  }

  private async forgetValues(): Promise<void> {
    if (this.valuesFile) await rm(this.valuesFile, { force: true });
  }

  /** A task's copy goes into its result and over the queue, so names that its spec never mentions are left out. */
  private valuesFor(spec: Spec): SetupValues | undefined {
    if (!this.values || this.used.has(spec)) return this.used.get(spec);
    const text = JSON.stringify({ ...spec, rows: undefined });
    const isUsed = (name: string) => /\$\{?\s*setup\b/.test(text) && text.includes(name);
    const data = Object.fromEntries(Object.entries(this.values.data).filter(([name]) => isUsed(name)));
    return this.used.set(spec, { ...this.values, data }).get(spec);
  }
}
