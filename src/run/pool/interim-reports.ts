import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { INTERIM_REPORTS_MS } from '../../core/waits/run.js';

/**
 * An interrupted run waits for its tasks' clean-up, and may be killed for it. So if `work` is slow to end after
 * `signal`, the reports are written as they stand.
 */
export async function withInterimReports(
  work: Promise<void>,
  { dir, junit }: { dir: string; junit?: string },
  signal: AbortSignal,
): Promise<void> {
  const ended = new AbortController();
  const write = async () => {
    if (!signal.aborted) await once(signal, 'abort', { signal: ended.signal });
    await delay(INTERIM_REPORTS_MS, undefined, { signal: ended.signal });
    await (await import('../../report/build-reports.js')).buildReports(dir, junit);
  };
  // The final reports run into the same error, and report it.
  const written = write().catch(() => {});
  try {
    await work;
  } finally {
    ended.abort();
    await written;
  }
}
