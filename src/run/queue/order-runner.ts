import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { BrowserPool } from '../../browser/launch/pool.js';
import { messageOf, TaskError } from '../../core/errors.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import { Lock } from '../../lock/index.js';
import { type Shared, sharedBy } from '../shared.js';
import { attempt, type Permits } from '../task/attempt.js';
import { writeNew } from '../task/task-files.js';
import type { Task } from '../task/types.js';
import { endedTask } from '../task/unfinished.js';
import { filesIn } from './delivery.js';
import type { Delivery, Order } from './protocol.js';
import type { TicketChannel } from './ticket-channel.js';

const MOST_RUNS_REMEMBERED = 16;

/** Makes the attempts that a worker is asked for. */
export class OrderRunner {
  private readonly runs = new Map<string, Shared>();

  constructor(
    private readonly own: Settings,
    private readonly browser: BrowserPool,
  ) {}

  /** Never rejects: the run is waiting for an answer. */
  async fill(order: Order, run: string, channel: TicketChannel): Promise<Delivery> {
    const { spec } = order.task;
    // The worker's browsers serve every run, so this run's --browser goes in as the spec's own choice.
    const browser = { ...spec.browser, name: order.settings.browser ?? spec.browser.name };
    const task: Task = { ...order.task, spec: { ...spec, browser }, lock: Lock.borrowed(order.lock) };
    const settings = this.settingsFor(order);
    const shared = this.sharedBy(run, settings);
    for (const secret of order.secrets ?? []) shared.secrets.add(secret);
    let folder: string | undefined;
    try {
      refuseUnsetSecrets(task.spec, settings);
      folder = await mkdtemp(join(tmpdir(), 'taskrun-'));
      const dir = join(folder, 'run');
      await mkdir(dir);
      task.uploadCopies = await layOut(order, folder);
      const permits: Permits = {
        start: async () => void (await channel.ask({ type: 'start' })),
        mark: async () => void (await channel.ask({ type: 'mark' })),
      };
      const reporter = { onEvent: channel.tell.bind(channel) };
      const context = { ...shared, dir, settings, reporter, signal: channel.signal };
      const made = await attempt(task, context, permits);
      return {
        attempt: made,
        files: filesIn(dir),
        lessons: made.result.status === 'passed' ? task.lock.lessons : undefined,
      };
    } catch (error) {
      const result = endedTask(
        task,
        settings,
        new TaskError('WORKER_ERROR', messageOf(error), { at: task.spec.at }),
      );
      return { attempt: { result, obstacle: 'a worker could not run it' }, files: [] };
    } finally {
      if (folder) await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
  }

  /** A model that the worker names wins over the run's. The key is always the worker's. */
  private settingsFor({ settings: { model, ...rest } }: Order): Settings {
    const { own } = this;
    return { ...own, ...rest, model: own.model ?? (model && { ...model, apiKey: own.env.OPENAI_API_KEY }) };
  }

  private sharedBy(run: string, settings: Settings): Shared {
    const shared = this.runs.get(run) ?? sharedBy(settings, this.browser);
    this.runs.delete(run);
    this.runs.set(run, shared);
    const [oldest = ''] = this.runs.keys();
    if (this.runs.size > MOST_RUNS_REMEMBERED) this.runs.delete(oldest);
    return shared;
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
async function layOut({ uploads }: Order, folder: string): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const [key, { name, content }] of uploads)
    files.set(key, await writeNew(join(folder, String(files.size), basename(name)), content));
  return files;
}
