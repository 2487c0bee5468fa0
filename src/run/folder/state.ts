// `state/`: the facts of a run that must survive damage to its files. Each is the name of an empty file, because a name
// cannot be truncated or changed by a text editor.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withWriteErrors } from '../../report/disk.js';
import { singleTaskId } from './task-identity.js';

/**
 * `spec`: the run has this spec. `closed`: a later run has taken the spec over, or given it up. `acting`: this task
 * has begun to act, and not ended. `marks`: at least this many tasks have been marked.
 */
type Kind = 'spec' | 'closed' | 'acting' | 'marks';

export class RunState {
  readonly folder: string;
  private readonly names: Set<string>;

  constructor(dir: string) {
    this.folder = join(dir, 'state');
    this.names = new Set(existsSync(this.folder) ? readdirSync(this.folder) : []);
  }

  all(kind: Kind): string[] {
    const prefix = `${kind}-`;
    return [...this.names].flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
  }

  has(kind: Kind, value: string): boolean {
    return this.names.has(`${kind}-${value}`);
  }

  add(kind: Kind, value: string): void {
    withWriteErrors(this.folder, () => {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(join(this.folder, `${kind}-${value}`), '');
    });
    this.names.add(`${kind}-${value}`);
  }

  delete(kind: Kind, value: string): void {
    if (this.names.delete(`${kind}-${value}`))
      withWriteErrors(this.folder, () => rmSync(join(this.folder, `${kind}-${value}`), { force: true }));
  }

  /** Undefined in a folder of version 1. */
  get marks(): number | undefined {
    const counts = this.all('marks').map(Number).filter(Number.isInteger);
    return counts.length > 0 ? Math.max(...counts) : undefined;
  }

  countMarks(count: number): void {
    const [from, to] = [`marks-${this.marks}`, `marks-${count}`];
    if (!this.names.delete(from)) {
      this.add('marks', String(count));
      return;
    }
    withWriteErrors(this.folder, () => renameSync(join(this.folder, from), join(this.folder, to)));
    this.names.add(to);
  }
}

/** A spec's path in a form that fits in a file name. */
export const tagOf = (path: string) => singleTaskId({ path });
