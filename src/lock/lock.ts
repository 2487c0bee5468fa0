import { lockBeside } from '../core/files/file-name.js';
import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import type { WrittenEntry } from '../core/target.js';
import { LockDraft, type LockUpdates, Turns } from './draft.js';
import { formatLock, readLock, writeLock } from './file.js';
import { Changes, type Sections, STEP_SECTION_NAMES, type StoredVerdict } from './sections.js';
import { contentsOf, stepKey } from './spec-contents.js';
import { plannedKey } from './stored-plans.js';

/** How many verdicts a claim keeps besides this run's, for other vars and profiles. */
const SPARE_VERDICTS = 8;

/** What passing runs of one spec have learned, kept in NAME.lock.json beside it. */
export class Lock {
  /** What passed tasks made or reused: by claim, then by evidence. */
  private readonly verdicts = new Map<string, Map<string, StoredVerdict>>();
  private readonly steps = new Changes();
  private readonly turns = new Turns();
  private anyPassed = false;

  private constructor(
    readonly file: string,
    private readonly known: Sections,
  ) {}

  /** Throws a UsageError for a lock that cannot be trusted. */
  static async open(specFile: string): Promise<Lock> {
    const file = lockBeside(specFile);
    return new Lock(file, await readLock(file));
  }

  /** On a queue's worker: a lock with no file, which holds a copy of the run's lock. */
  static borrowed(known: Sections): Lock {
    return new Lock('', known);
  }

  lend(): Sections {
    return this.known;
  }

  /** What passed tasks have added, to be merged into the run's lock. */
  get lessons(): LockUpdates {
    const verdicts = [...this.verdicts].flatMap(([claim, used]) =>
      [...used.values()].map((verdict) => ({ claim, verdict })),
    );
    return { verdicts, steps: this.steps };
  }

  /** They come from another process, as plain data. */
  adopt({ verdicts, steps }: LockUpdates): void {
    this.learn({ verdicts, steps: Object.assign(new Changes(), steps) });
  }

  /** `redact` is the one that the task's model is given. */
  draft(redact: (text: string) => string): LockDraft {
    return new LockDraft(this.known, redact, this.turns, (lessons) => this.learn(lessons));
  }

  /** The spec's steps whose element only the lock can find, and how it does. */
  heals(spec: Spec): { step: Step; found: WrittenEntry[] }[] {
    return contentsOf(spec).steps.flatMap((step) => {
      const { found } = this.known.targets.get(stepKey(spec, step)) ?? {};
      return found ? { step, found } : [];
    });
  }

  /** Merges the run's updates into the file as it is now, and drops what `spec` no longer has. */
  async save(spec: Spec): Promise<void> {
    if (!this.anyPassed) return;
    const sections = await readLock(this.file);
    const before = formatLock(sections);
    for (const [claim, used] of this.verdicts) {
      sections.verdicts.set(claim, mergeVerdicts(sections.verdicts.get(claim) ?? [], used));
    }
    this.steps.applyTo(sections);
    for (const [key, { sends }] of sections.writes) if (sends === 'never') sections.writes.delete(key);
    dropUnused(sections, spec);
    if (formatLock(sections) !== before) await writeLock(this.file, sections);
  }

  private learn({ verdicts, steps }: LockUpdates): void {
    this.anyPassed = true;
    for (const { claim, verdict } of verdicts) {
      const used = this.verdicts.get(claim) ?? new Map<string, StoredVerdict>();
      this.verdicts.set(claim, used.set(verdict.evidence, verdict));
      const others = this.known.verdicts.get(claim)?.filter(({ evidence }) => evidence !== verdict.evidence);
      this.known.verdicts.set(claim, [...(others ?? []), verdict]);
    }
    this.steps.add(steps);
    // A task's writes are compared with earlier runs, not with whichever row ran first in this one.
    this.steps.applyTo({ ...this.known, writes: new Map() });
  }
}

function dropUnused(sections: Sections, spec: Spec): void {
  const { texts, stepKeys } = contentsOf(spec);
  const live = new Set(stepKeys.values());
  for (const [key, { plans }] of sections.plans) {
    if (live.has(key))
      for (const step of plans.flatMap(({ steps }) => steps)) live.add(plannedKey(key, step));
  }
  for (const claim of sections.verdicts.keys()) if (!texts.has(claim)) sections.verdicts.delete(claim);
  for (const name of STEP_SECTION_NAMES) {
    for (const key of sections[name].keys()) if (!live.has(key)) sections[name].delete(key);
  }
}

/** Old verdicts make way only when new ones come, so an unchanged run changes nothing. */
function mergeVerdicts(stored: StoredVerdict[], used: Map<string, StoredVerdict>): StoredVerdict[] {
  const kept = stored.map((verdict) => used.get(verdict.evidence) ?? verdict);
  const present = new Set(kept);
  const added = [...used.values()].filter((verdict) => !present.has(verdict));
  if (!added.length) return kept;
  const stale = new Set(kept.filter(({ evidence }) => !used.has(evidence)).slice(0, -SPARE_VERDICTS));
  added.sort((a, b) => (a.evidence < b.evidence ? -1 : 1));
  return [...kept.filter((verdict) => !stale.has(verdict)), ...added];
}
