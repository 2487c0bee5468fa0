import { groupedBy } from '../../core/group.js';
import { withoutRepeat } from '../../core/repeats.js';
import { combine } from '../outcomes.js';
import {
  type BlockKind,
  COMPRESSED_TYPE,
  type Listing,
  type PageOverview,
  type TaskData,
  type TaskDetails,
} from '../page-data.js';

export interface Task extends Listing {
  /** Which blocks hold the rest of it, and where in them. */
  batch: number;
  index: number;
  /** All its repeats in order, itself included. */
  repeats?: Task[];
}

export type LoadedTask = TaskDetails & TaskData;

export interface Report {
  overview: PageOverview;
  /** Worst first. */
  tasks: Task[];
}

const wholePage = new Promise((parsed) => addEventListener('DOMContentLoaded', parsed));

export async function readReport(): Promise<Report> {
  const batches = blocks('listings').map(async (block, batch) =>
    (await decode<Listing[]>(block)).map((listing, index) => Object.assign(listing, { batch, index })),
  );
  const tasks = (await Promise.all(batches)).flat();
  linkRepeats(tasks);
  return { overview: await decode(blocks('overview')[0]), tasks };
}

function linkRepeats(tasks: Task[]): void {
  const repeated = tasks.filter(({ repeat }) => repeat);
  for (const repeats of groupedBy(repeated, ({ id }) => withoutRepeat(id)).values()) {
    repeats.sort((a, b) => (a.repeat ?? 0) - (b.repeat ?? 0));
    const isFlaky = repeats.map(({ outcome }) => outcome).reduce(combine) === 'flaky';
    for (const task of repeats) {
      task.repeats = repeats;
      if (isFlaky) task.notices.push('flaky');
    }
  }
}

export async function loadTask({ batch, index }: Task): Promise<LoadedTask> {
  const [details, data] = await Promise.all([
    loadBatch<TaskDetails>('results', batch),
    loadBatch<TaskData>('data', batch),
  ]);
  return { ...details[index], ...data[index] } as LoadedTask;
}

/** The data of each of these tasks. */
export async function loadData(tasks: Task[]): Promise<(TaskData | undefined)[]> {
  const wanted = [...new Set(tasks.map(({ batch }) => batch))];
  const loaded = new Map(
    await Promise.all(
      wanted.map(async (batch) => [batch, await loadBatch<TaskData>('data', batch)] as const),
    ),
  );
  return tasks.map(({ batch, index }) => loaded.get(batch)?.[index]);
}

async function loadBatch<T>(kind: BlockKind, batch: number): Promise<T[]> {
  // Only the first batch comes before this script in the HTML.
  if (batch > 0) await wholePage;
  return decode<T[]>(blocks(kind)[batch]);
}

function blocks(kind: BlockKind): HTMLScriptElement[] {
  return [...document.querySelectorAll<HTMLScriptElement>(`script[data-block="${kind}"]`)];
}

async function decode<T>(block: HTMLScriptElement | undefined): Promise<T> {
  if (!block) throw new Error('Part of this report is missing.');
  if (block.type !== COMPRESSED_TYPE) return JSON.parse(block.text);
  const binary = atob(block.text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const { body } = new Response(bytes);
  return new Response(body?.pipeThrough(new DecompressionStream('gzip'))).json();
}
