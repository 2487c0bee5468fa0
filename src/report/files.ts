import { join } from 'node:path';
import type { Reporter, RunEvent } from '../core/events.js';
import { dataLineOf, dataPaths } from './data-files.js';
import { appendJsonLine } from './disk.js';
import { type Manifest, newManifest, writeManifest } from './manifest.js';
import { EVENTS_FILE, RESULTS_FILE, RETRIES_FILE } from './stored-run.js';

const builders = () => import('./build-reports.js');

/** The reporters that write a run's folder. They come first, so a result is on disk before it is shown. */
export function fileReporters(dir: string, { junit }: { junit?: string } = {}): Reporter[] {
  return [resultsLog(dir), dataLog(dir), eventsLog(dir), manifestWriter(dir), reportBuilder(dir, junit)];
}

/** Writes `junit.xml`, `index.html` and `data/` again from the results, also for a run that was killed. */
export async function rebuildReports(dir: string): Promise<void> {
  await (await builders()).buildReports(dir);
}

function resultsLog(dir: string): Reporter {
  return {
    onEvent(event) {
      if (event.type === 'task.ended') appendJsonLine(join(dir, RESULTS_FILE), event.result);
      // An attempt whose worker stopped does not use up a retry.
      if (event.type === 'task.retried' && event.error.code !== 'INTERRUPTED')
        appendJsonLine(join(dir, RETRIES_FILE), { id: event.taskId, error: event.error });
    },
  };
}

function dataLog(dir: string): Reporter {
  const pathOf = dataPaths(dir);
  return {
    onEvent(event) {
      if (event.type !== 'task.ended') return;
      const path = pathOf(event.result.spec);
      const line = dataLineOf(event.result);
      if (line) appendJsonLine(`${path}.jsonl`, line);
    },
  };
}

function eventsLog(dir: string): Reporter {
  return {
    onEvent: (event) => appendJsonLine(join(dir, EVENTS_FILE), { time: new Date(), ...brief(event) }),
  };
}

/** A whole result would repeat its steps' events, and is in `results.jsonl`. */
function brief(event: RunEvent): object {
  // The row is left out: only when a task ends is it known which of its values are passwords.
  if (event.type === 'task.started') return { ...event, task: { ...event.task, row: undefined } };
  if (event.type !== 'task.ended') return event;
  const { id, status, ms, error } = event.result;
  return { type: event.type, taskId: id, status, ms, error };
}

function manifestWriter(dir: string): Reporter {
  const warnings: string[] = [];
  let manifest: Manifest | undefined;
  return {
    onEvent(event) {
      if (event.type === 'run.started') manifest = newManifest(event.run);
      else if (event.type === 'run.grew' && manifest) manifest.tasks += event.tasks;
      else if (event.type === 'run.warned') warnings.push(event.message);
      else if (event.type !== 'run.ended') return;
      const summary = event.type === 'run.ended' ? event.summary : undefined;
      if (manifest) writeManifest(dir, { ...manifest, warnings, summary });
    },
  };
}

function reportBuilder(dir: string, junit: string | undefined): Reporter {
  return {
    onEvent(event) {
      if (event.type === 'run.started' && junit) return builders().then((it) => it.startJunit(dir, junit));
      if (event.type === 'run.ended') return builders().then((it) => it.buildReports(dir, junit));
    },
  };
}
