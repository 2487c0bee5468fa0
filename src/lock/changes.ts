import { type Sections, STEP_SECTIONS, type StepEntries, type StepSection } from './sections.js';

/** What is to be put in, or taken out of, the sections that are keyed by step. Null takes an entry out. */
export class Changes {
  private readonly sections = new Map<StepSection, Map<string, unknown>>();

  get<S extends StepSection>(section: S, key: string): StepEntries[S] | null | undefined {
    return this.sections.get(section)?.get(key) as StepEntries[S] | null | undefined;
  }

  set<S extends StepSection>(section: S, key: string, entry: StepEntries[S] | null): void {
    const [earlier, { merge }] = [this.get(section, key), STEP_SECTIONS[section]];
    const entries = this.sections.get(section) ?? new Map();
    this.sections.set(section, entries.set(key, earlier && entry && merge ? merge(earlier, entry) : entry));
  }

  add(later: Changes): void {
    for (const [section, entries] of later.sections) {
      for (const key of entries.keys()) this.set(section, key, later.get(section, key) ?? null);
    }
  }

  applyTo(lock: Sections): void {
    for (const [section, entries] of this.sections) {
      const stored: Map<string, unknown> = lock[section];
      for (const [key, entry] of entries) {
        if (entry === null) stored.delete(key);
        else stored.set(key, entry);
      }
    }
  }
}
