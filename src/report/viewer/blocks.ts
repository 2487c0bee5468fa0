import type { TaskResult } from '../../core/results.js';
import { type BlockKind, type Listing, type Overview, PACKED_TYPE } from '../page-data.js';

export interface Task extends Listing {
  load(): Promise<TaskResult | undefined>;
}

export interface Report {
  overview: Overview;
  /** Worst first. */
  tasks: Task[];
}

export async function readReport(): Promise<Report> {
  const results = blocks('results');
  const batches = blocks('listings').map(async (block, batch) => {
    const load = async (index: number) => (await decode<TaskResult[]>(results[batch]))[index];
    return (await decode<Listing[]>(block)).map((listing, index) => ({
      ...listing,
      load: () => load(index),
    }));
  });
  return { overview: await decode(blocks('overview')[0]), tasks: (await Promise.all(batches)).flat() };
}

function blocks(kind: BlockKind): HTMLScriptElement[] {
  return [...document.querySelectorAll<HTMLScriptElement>(`script[data-block="${kind}"]`)];
}

async function decode<T>(block: HTMLScriptElement | undefined): Promise<T> {
  if (!block) throw new Error('Part of this report is missing.');
  if (block.type !== PACKED_TYPE) return JSON.parse(block.text);
  const { body } = await fetch(`data:${PACKED_TYPE};base64,${block.text}`);
  return new Response(body?.pipeThrough(new DecompressionStream('gzip'))).json();
}
