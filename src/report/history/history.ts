// `history.json`: how this run's tasks ended in earlier runs. It is stored, so that a rebuild needs no other run.
import { join } from 'node:path';
import { groupedBy } from '../../core/group.js';
import { isRecord } from '../../core/json.js';
import { withoutRepeat } from '../../core/repeats.js';
import { replaceFile } from '../disk.js';
import { LETTERS, NOT_RUN } from '../outcomes.js';
import type { LastPass } from '../page-data.js';
import { readJson } from '../read-json.js';
import type { ResultEntry, StoredRun } from '../stored-run.js';
import { hasFailed } from '../wording.js';
import { type EarlierRun, earlierRuns } from './earlier-runs.js';
import { lastPassOf } from './last-pass.js';
import type { IndexedTask, OutcomeIndex } from './outcome-index.js';

const HISTORY_FILE = 'history.json';
const MAX_OUTCOMES = 10;
/** Not every run of a spec has every row, and the last pass may be further back than the outcomes. */
const MAX_RUNS_PER_SPEC = 30;
const MAX_LAST_PASSES = 1000;

export interface History {
  /** By spec: the ids of its earlier runs, newest first. */
  runs: Record<string, string[]>;
  /** By task: a letter for each of those runs. */
  outcomes: Record<string, string>;
  /** By the id of a result that did not pass. */
  lastPasses: Record<string, LastPass>;
}

/** `shards` are the folders that a merged run was made from. Their earlier runs count too. */
export async function historyOf(
  run: StoredRun,
  index: OutcomeIndex,
  shards: string[] = [],
): Promise<History> {
  const [file, bytes] = [join(run.dir, HISTORY_FILE), run.bytes];
  const stored = readJson(file);
  if (
    isRecord(stored) &&
    stored.bytes === bytes &&
    [stored.runs, stored.outcomes, stored.lastPasses].every(isRecord)
  )
    return stored as unknown as History;

  const collector = new Collector(run, index);
  for await (const earlier of earlierRuns([run.dir, ...shards], (spec) => collector.wants(spec))) {
    collector.add(earlier);
    if (collector.isComplete) break;
  }
  const history = collector.history();
  if (Object.keys(history.runs).length > 0) replaceFile(file, [JSON.stringify({ bytes, ...history })]);
  return history;
}

interface Collected {
  letters: string;
  count: number;
  /** The times of the task in this run, and of the last outcome that was counted. */
  ownTime: number;
  lastTime: number;
}

class Collector {
  private readonly specs = new Map<string, { runs: string[]; read: number; tasks: Map<string, Collected> }>();
  /** The failures that have no passing screenshot yet, by task. */
  private readonly failures: Map<string, ResultEntry[]>;
  private readonly lastPasses: History['lastPasses'] = {};
  private readonly wanted: Set<string>;

  constructor(
    private readonly run: StoredRun,
    index: OutcomeIndex,
  ) {
    const failed = run.entries.filter((entry) => hasFailed(entry) && entry.hasShots);
    this.failures = groupedBy(failed.slice(0, MAX_LAST_PASSES), ({ id }) => withoutRepeat(id));
    this.wanted = new Set(index.keys());
    for (const { id, spec, time } of run.entries) {
      const own = this.specs.get(spec) ?? { runs: [], read: 0, tasks: new Map() };
      this.specs.set(spec, own);
      own.tasks.set(withoutRepeat(id), { letters: '', count: 0, ownTime: time, lastTime: time });
    }
    // Another repeat in this run is the nearest pass.
    for (const tasks of index.values())
      for (const task of tasks) this.findLastPass(task, { id: run.overview.id, dir: run.dir });
  }

  get isComplete(): boolean {
    return this.wanted.size === 0;
  }

  wants(spec: string): boolean {
    return this.wanted.has(spec);
  }

  add(earlier: EarlierRun): void {
    for (const [spec, theirs] of earlier.index) {
      const own = this.specs.get(spec);
      if (!own || !this.wants(spec)) continue;
      let hasCounted = false;
      for (const task of theirs) {
        const collected = own.tasks.get(task.id);
        if (!collected || task.time === collected.ownTime || task.time === collected.lastTime) continue;
        this.findLastPass(task, earlier);
        if (collected.count >= MAX_OUTCOMES) continue;
        collected.letters =
          collected.letters.padEnd(own.runs.length, NOT_RUN) + (LETTERS[task.outcome] ?? NOT_RUN);
        collected.count++;
        collected.lastTime = task.time;
        hasCounted = true;
      }
      if (hasCounted) own.runs.push(earlier.id);
      if (++own.read >= MAX_RUNS_PER_SPEC || this.hasAll(own.tasks)) this.wanted.delete(spec);
    }
  }

  history(): History {
    const history: History = { runs: {}, outcomes: {}, lastPasses: this.lastPasses };
    for (const [spec, { runs, tasks }] of this.specs) {
      if (runs.length > 0) history.runs[spec] = runs;
      for (const [id, { letters }] of tasks) if (letters) history.outcomes[id] = letters;
    }
    return history;
  }

  private hasAll(tasks: Map<string, Collected>): boolean {
    for (const [id, { count }] of tasks) if (count < MAX_OUTCOMES || this.failures.has(id)) return false;
    return true;
  }

  private findLastPass({ id, pass }: IndexedTask, from: Pick<EarlierRun, 'id' | 'dir'>): void {
    const failures = this.failures.get(id);
    if (!pass || !failures) return;
    try {
      for (const failed of this.run.read(failures)) {
        const found = lastPassOf(failed, pass, from, this.run.dir);
        if (!found) continue;
        this.lastPasses[failed.id] = found;
        this.failures.delete(id);
      }
    } catch {
      // That run is damaged, or is being deleted. An older one may do.
    }
  }
}
