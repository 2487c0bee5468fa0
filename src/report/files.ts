import { join } from 'node:path';
import type { Reporter, RunEvent } from '../core/events.js';
import type { TaskResult } from '../core/results.js';
import { dataLineOf, dataPaths } from './data-files.js';
import { appendJsonLine, appendLine } from './disk.js';
import { type Manifest, newManifest, writeManifest } from './manifest.js';
import { jsonPieces } from './result-json.js';
import { EVENTS_FILE, type KnownResult, RESULTS_FILE, RETRIES_FILE } from './stored-run.js';

const builders = () => import('./build-reports.js');

/** A smaller result is quick to read back. */
const KEPT_BYTES = 1_000_000;

/** The largest result stays in memory for the reports. No other does, so memory does not grow with the tasks. */
interface Kept {
  largest?: KnownResult;
}

/** The reporters that write a run's folder. They come first, so a result is on disk before it is shown. */
export function fileReporters(dir: string, { junit }: { junit?: string } = {}): Reporter[] {
  const kept: Kept = {};
  return [
    resultsLog(dir, kept),
    dataLog(dir),
    eventsLog(dir),
    manifestWriter(dir),
    reportBuilder(dir, junit, kept),
  ];
}

/** Writes `junit.xml`, `index.html` and `data/` again from the results, also for a run that was killed. */
export async function rebuildReports(dir: string): Promise<void> {
  await (await builders()).buildReports(dir);
}

function resultsLog(dir: string, kept: Kept): Reporter {
  let largestBytes = KEPT_BYTES;
  const append = (value: TaskResult) => {
    const pieces = jsonPieces(value, '\n');
    const start = appendLine(join(dir, RESULTS_FILE), pieces);
    const bytes = pieces.reduce((sum, { length }) => sum + length, 0) - 1;
    if (bytes <= largestBytes) return;
    largestBytes = bytes;
    kept.largest = { start, end: start + bytes, value };
  };
  return {
    onEvent(event) {
      if (event.type === 'task.ended') append(event.result);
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
      if (line) appendLine(`${path}.jsonl`, jsonPieces(line, '\n'));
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
      else if (event.type === 'task.dropped' && manifest) manifest.tasks--;
      else if (event.type === 'run.warned') warnings.push(event.message);
      else if (event.type !== 'run.ended') return;
      const summary = event.type === 'run.ended' ? event.summary : undefined;
      if (manifest) writeManifest(dir, { ...manifest, warnings, summary });
    },
  };
}

function reportBuilder(dir: string, junit: string | undefined, kept: Kept): Reporter {
  return {
    onEvent(event) {
      if (event.type === 'run.started' && junit) return builders().then((it) => it.startJunit(dir, junit));
      if (event.type === 'run.ended')
        return builders().then((it) => it.buildReports(dir, { junit, known: kept.largest }));
    },
  };
}
