import type { TaskResult } from '../../core/results.js';
import { type BlockKind, COMPRESSED_TYPE, type Listing, type Overview } from '../page-data.js';

export interface Task extends Listing {
  load(): Promise<TaskResult | undefined>;
}

export interface Report {
  overview: Overview;
  /** Worst first. */
  tasks: Task[];
}

const wholePage = new Promise((parsed) => addEventListener('DOMContentLoaded', parsed));

export async function readReport(): Promise<Report> {
  const batches = blocks('listings').map(async (block, batch) =>
    (await decode<Listing[]>(block)).map((listing, index) => ({
      ...listing,
      load: () => loadResult(batch, index),
    })),
  );
  return { overview: await decode(blocks('overview')[0]), tasks: (await Promise.all(batches)).flat() };
}

async function loadResult(batch: number, index: number): Promise<TaskResult | undefined> {
  // Only the first batch comes before this script in the HTML.
  if (batch > 0) await wholePage;
  return (await decode<TaskResult[]>(blocks('results')[batch]))[index];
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
