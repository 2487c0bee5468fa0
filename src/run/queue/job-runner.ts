import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { BrowserPool } from '../../browser/launch/pool.js';
import { CERTIFICATE_FILES } from '../../core/browser-options.js';
import { messageOf, TaskError } from '../../core/errors.js';
import type { RunEvent } from '../../core/events.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import { Lock } from '../../lock/index.js';
import { createShared, type Shared } from '../shared.js';
import { type AttemptHooks, attempt } from '../task/attempt.js';
import { writeNew } from '../task/task-files.js';
import type { Task } from '../task/types.js';
import { errorResult } from '../task/unrun-results.js';
import type { JobChannel } from './job-channel.js';
import { filesIn } from './job-files.js';
import { type JobInput, type JobOutput, keyOf } from './protocol.js';

const MAX_CACHED_RUNS = 16;

/** What a worker keeps between the jobs of one run. */
export interface RunCache {
  shared?: Shared;
  readonly rowSecrets: Set<string>;
}

/** Runs the jobs that a worker has claimed. */
export class JobRunner {
  private readonly runs = new Map<string, RunCache>();

  constructor(
    private readonly own: Settings,
    private readonly browser: BrowserPool,
  ) {}

  /** Never rejects: the run is waiting for a result. */
  async run(input: JobInput, cache: RunCache, channel: JobChannel): Promise<JobOutput> {
    const { spec } = input.task;
    // The worker's browsers serve every run, so this run's --browser goes in as the spec's own choice.
    const browser = { ...spec.browser, name: input.settings.browser ?? spec.browser.name };
    const task: Task = { ...input.task, spec: { ...spec, browser }, lock: Lock.borrowed(input.lock) };
    const settings = this.settingsFor(input);
    cache.shared ??= createShared(settings, this.browser);
    const { shared } = cache;
    const { names = [], ofRows = [] } = input.secrets ?? {};
    for (const secret of ofRows) cache.rowSecrets.add(secret);
    for (const secret of [...ofRows, ...names.map((name) => settings.env[name] ?? '')])
      shared.secrets.add(secret);
    let folder: string | undefined;
    try {
      refuseUnsetSecrets(task.spec, settings);
      folder = await mkdtemp(join(tmpdir(), 'taskrun-'));
      const dir = join(folder, 'run');
      await mkdir(dir);
      task.uploadCopies = await writeUploads(input, folder);
      task.spec.browser.clientCertificates = await writeCertificates(input, folder);
      const baselineCopies = join(folder, 'baselines');
      for (const [name, png] of input.baselines) await writeNew(join(baselineCopies, basename(name)), png);
      const hooks: AttemptHooks = {
        start: async () => void (await channel.request({ type: 'start' })),
        mark: async () => void (await channel.request({ type: 'mark' })),
        tell: async (news) => !(await channel.request({ type: 'tell', news })).isDropped,
      };
      const reporter = {
        onEvent: (event: RunEvent) => void channel.send({ type: 'event', event }).catch(() => {}),
      };
      const context = { ...shared, dir, settings, reporter, baselineCopies, signal: channel.signal };
      const outcome = await attempt(task, context, hooks);
      const lessons = outcome.result.status === 'passed' ? task.lock.lessons : undefined;
      return { attempt: outcome, files: filesIn(dir), lessons };
    } catch (error) {
      const failure = new TaskError('WORKER_ERROR', messageOf(error), { at: spec.at });
      const result = errorResult(task, settings, failure);
      return { attempt: { result, obstacle: 'a worker could not run it' }, files: [] };
    } finally {
      if (folder) await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
  }

  /** A model that the worker names wins over the run's. The key is always the worker's. */
  private settingsFor({ settings: { model, ...rest } }: JobInput): Settings {
    const { own } = this;
    return { ...own, ...rest, model: own.model ?? (model && { ...model, apiKey: own.env.OPENAI_API_KEY }) };
  }

  cacheFor(runId: string): RunCache {
    const cache = this.runs.get(runId) ?? { rowSecrets: new Set() };
    this.runs.delete(runId);
    this.runs.set(runId, cache);
    const [oldest = ''] = this.runs.keys();
    if (this.runs.size > MAX_CACHED_RUNS) this.runs.delete(oldest);
    return cache;
  }
}

function refuseUnsetSecrets(spec: Spec, { env }: Settings): void {
  const used = [...JSON.stringify(spec).matchAll(/\$\{\s*secrets\.(\w+)/g)].map(([, name = '']) => name);
  const unset = used.find((name) => spec.secrets.includes(name) && !env[name]);
  if (unset)
    throw new Error(
      `The secret ${unset} is not set on a worker. Set it in each worker's environment or .env.`,
    );
}

/** Each file keeps its name, which the site sees. */
async function writeUploads({ uploads }: JobInput, folder: string): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const [key, { name, content }] of uploads)
    files.set(key, await writeNew(join(folder, String(files.size), basename(name)), content));
  return files;
}

/** The spec's certificates, with copies of their files. Only the worker's user can open `folder`. */
async function writeCertificates({ task, certificates }: JobInput, folder: string) {
  const copies = structuredClone(task.spec.browser.clientCertificates);
  for (const certificate of copies ?? []) {
    for (const key of CERTIFICATE_FILES) {
      const content = certificate[key] && certificates.get(keyOf(certificate[key]));
      if (content)
        certificate[key] = { folder, written: basename(await writeNew(join(folder, key), content)) };
    }
  }
  return copies;
}
