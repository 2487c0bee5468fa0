// What makes a task, or a spec, the same one in a later process or on another machine.
import { createHash, scryptSync } from 'node:crypto';
import { columnKey, isSecretColumn } from '../../core/batch.js';
import type { JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import { hash } from '../../lock/hash.js';
import { portableHash } from '../../lock/spec-contents.js';

/** What a spec's part of a run was made from. It holds no value of a row. */
export interface SpecRecord {
  digest: string;
  /** The path of its row file. */
  file?: string;
  columns?: string[];
  /** Stands for all its rows, in any order and whatever the shard. */
  rows?: string;
  /** Stands for the secrets of rows that nothing else tells apart. */
  twins?: string;
}

/** Leaves out layout, comments and rows, and what a user may well ease before resuming: pace, limits and ignored requests. */
export function recordOf({ rows, pacing, limits, ignoreRequests, tags, file, ...rest }: Spec): SpecRecord {
  const digest = portableHash([rest, rows?.secret], 16);
  return { digest, file: rows?.source.kind === 'file' ? rows.source.path : undefined };
}

export function soleTaskId({ path }: Spec): string {
  return hash([path], 16);
}

/** Names each row by its spec, its values and its place among identical rows. */
export class RowNamer {
  private readonly counts = new Map<string, number>();
  private readonly columns = new Set<string>();
  private readonly twins = createHash('sha256');
  private hasTwins = false;
  private sum = 0n;

  constructor(private readonly spec: Spec) {}

  /** Ids are in the reports, where the hash of a short secret could be guessed. So secrets are no part of them. */
  name(row: JsonObject): string {
    const cells = [...new Map(Object.entries(row).map(([name, value]) => [columnKey(name), value]))].sort(
      ([a], [b]) => (a < b ? -1 : 1),
    );
    for (const [name] of cells) this.columns.add(name);
    const secret = cells.filter(([name]) => this.spec.rows && isSecretColumn(name, this.spec.rows));
    const key = hash([this.spec.path, cells.filter((cell) => !secret.includes(cell))], 16);
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    this.sum = BigInt.asUintN(64, this.sum + BigInt(`0x${key}`));
    if (count > 1 && secret.length > 0) {
      this.twins.update(JSON.stringify([key, secret]));
      this.hasTwins = true;
    }
    return count > 1 ? `${key}_${count}` : key;
  }

  /** Only once, after the last row. */
  record(): Partial<SpecRecord> {
    const rows = this.sum.toString(16);
    const twins = this.hasTwins
      ? scryptSync(this.twins.digest(), this.spec.path, 8).toString('hex')
      : undefined;
    return { columns: [...this.columns].sort(), rows, twins };
  }
}
