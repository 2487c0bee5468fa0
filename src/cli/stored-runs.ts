import type { RunListing } from '../report/index.js';
import type { ConfigFlags } from './options.js';

/** The flags that decide where the reports folder is. */
export interface OutFlags extends ConfigFlags {
  out?: string;
}

/** The reports folder and its runs, oldest first. */
export async function storedRuns(flags: OutFlags): Promise<{ out: string; runs: RunListing[] }> {
  const { loadSettings } = await import('../spec/index.js');
  const { listRuns } = await import('../report/index.js');
  const { out } = await loadSettings(flags);
  return { out, runs: await listRuns(out) };
}
