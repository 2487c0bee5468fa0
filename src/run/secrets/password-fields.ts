import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import { portableHash } from '../../lock/spec-contents.js';
import { appendJsonLine, dropTornLine } from '../../report/disk.js';

const FILE = 'password-fields.jsonl';

const names = new WeakMap<Step, string>();

/** The same in a later process and on a worker, wherever the step has moved in its file. */
export function fieldName({ path }: Spec, step: Step): string {
  const name = names.get(step) ?? portableHash([path, step.args], 16);
  names.set(step, name);
  return name;
}

/**
 * The steps whose fields turned out to take a password, though nothing in the spec says so. What they type is a
 * secret in every row, so a run's folder keeps their names for the process that continues it.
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

  /** Any run may be among those that are continued, and another spec's names match nothing. */
  recall(): void {
    const runs = dirname(this.dir);
    const files = readdirSync(runs).map((id) => join(runs, id, FILE));
    for (const file of files.filter(existsSync))
      for (const name of readFileSync(file, 'utf8').match(/[\da-f]{16}/g) ?? []) this.known.add(name);
  }

  /** False if it was known. */
  add(name: string): boolean {
    const isNews = !this.known.has(name);
    this.known.add(name);
    if (this.written.has(name)) return isNews;
    this.written.add(name);
    dropTornLine(join(this.dir, FILE));
    appendJsonLine(join(this.dir, FILE), name, { flush: true });
    return isNews;
  }
}
