import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { portableHash } from '../../lock/spec-contents.js';
import { appendJsonLine, dropIncompleteLine } from '../../report/disk.js';

const FILE = 'password-fields.jsonl';

const names = new WeakMap<Step, string>();

/** The same in a later process and on a worker, wherever the step has moved in its file. */
export function fieldName({ path }: Spec, step: Step): string {
  const name = names.get(step) ?? portableHash([path, step.args], 16);
  names.set(step, name);
  return name;
}

/**
 * The steps that typed into a password field, although the spec does not show that. Their values are secrets in every
 * row, so the run folder stores the steps' names for a resume.
 */
export class PasswordFields {
  private readonly known = new Set<string>();
  private readonly written = new Set<string>();

  constructor(private readonly dir: string) {}

  get isEmpty(): boolean {
    return this.known.size === 0;
  }

  has(name: string): boolean {
    return this.known.has(name);
  }

  /** Reads every run's file: any of them may be continued, and another spec's names match nothing. */
  load(): void {
    const runs = dirname(this.dir);
    const files = readdirSync(runs).map((id) => join(runs, id, FILE));
    for (const file of files.filter(existsSync))
      for (const name of readFileSync(file, 'utf8').match(/[\da-f]{16}/g) ?? []) this.known.add(name);
  }

  /** False if it was known. */
  add(name: string): boolean {
    const isNew = !this.known.has(name);
    this.known.add(name);
    if (this.written.has(name)) return isNew;
    this.written.add(name);
    dropIncompleteLine(join(this.dir, FILE));
    appendJsonLine(join(this.dir, FILE), name, { flush: true });
    return isNew;
  }
}
