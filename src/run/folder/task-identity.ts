// What makes a task, or a spec, the same one in a later process or on another machine.

import { createHash, scryptSync } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { columnKey, isSecretColumn } from '../../core/batch.js';
import { isRecord, type Json, type JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import { hash } from '../../lock/hash.js';
import { portableHash } from '../../lock/spec-contents.js';
import { type CheckRecord, checkRecordOf, withoutBounds } from './check-record.js';

/** What a spec's part of a run was made from. It holds no value of a row. */
export interface SpecRecord extends Partial<CheckRecord> {
  digest: string;
  /** The same without the paths of the spec and its sub-flows, which depend on the working folder. */
  content?: string;
  /** The spec's real path from the reports folder, which is the same wherever the command is given. */
  place?: string;
  /** The path of its row file. */
  file?: string;
  /** A hash of all its rows, in any order and of all shards. */
  rows?: string;
  /** A hash of the secrets of rows that differ only in secret columns. */
  twins?: string;
  /** The run's `--repeat-each`. */
  repeatEach?: number;
}

export interface RowIdentity {
  /** A hash of the spec's path and the row's values, numbered among identical rows. It is a new task's id. */
  name: string;
  /** A hash of the values that the spec uses. Rows with the same key do the same to the site. */
  key: string;
  /** A short hash of each other value, with spaces between. They tell such rows apart when some are edited. */
  rest?: string;
}

/** Leaves out layout, comments, rows, and what a user may change before resuming: pacing, limits, a crawl's too, and ignored requests. */
export function recordOf(spec: Spec, out: string): SpecRecord {
  const { rows, pacing, limits, ignoreRequests, tags, file, ...rest } = spec;
  const crawl = withoutBounds(rest.crawl);
  const hashed = [{ ...rest, crawl }, rows?.secret];
  const pathless = (_: string, value: unknown) =>
    isRecord(value) && 'path' in value && 'steps' in value ? { ...value, path: undefined } : value;
  return {
    digest: portableHash(hashed, 16),
    content: portableHash(JSON.parse(JSON.stringify(hashed, pathless)), 16),
    place: placeOf(file, out),
    ...checkRecordOf(spec),
    file: rows?.source.kind === 'file' ? rows.source.path : undefined,
  };
}

function placeOf(file: string, out: string): string {
  const real = (path: string) => {
    try {
      return realpathSync.native(path);
    } catch {
      // A reports folder that is not there yet, or a spec that is in no file.
      return path;
    }
  };
  return relative(real(out), real(file)).replaceAll(sep, '/');
}

export function singleTaskId({ path }: Pick<Spec, 'path'>): string {
  return hash([path], 16);
}

/** Keeps secrets out of ids: ids are in the reports, where a short secret could be guessed from its hash. */
function cellsOf({ rows }: Spec, row: JsonObject): Record<'plain' | 'secret', [string, Json][]> {
  const cells = [...new Map(Object.entries(row).map(([name, value]) => [columnKey(name), value]))].sort(
    ([a], [b]) => (a < b ? -1 : 1),
  );
  const secret = cells.filter(([name]) => rows && isSecretColumn(name, rows));
  return { plain: cells.filter((cell) => !secret.includes(cell)), secret };
}

/** The cells that the spec uses, and the rest. A number is the same as its text, as a CSV file would have it. */
export function splitCells(spec: Spec, row: JsonObject): Record<'used' | 'unused', [string, Json][]> {
  const names = spec.rows?.columns.map(({ name }) => columnKey(name)) ?? [];
  const cells = cellsOf(spec, row).plain.map(([name, value]): [string, Json] => [
    name,
    typeof value === 'object' ? (value ?? '') : String(value),
  ]);
  return {
    used: cells.filter(([name]) => names.includes(name)),
    unused: cells.filter(([name]) => !names.includes(name)),
  };
}

export function rowHashesOf(spec: Spec, row: JsonObject = {}): Omit<RowIdentity, 'name'> {
  const { used, unused } = splitCells(spec, row);
  return { key: hash(used, 16), rest: unused.map((cell) => hash(cell, 8)).join(' ') || undefined };
}

export class RowIdentifier {
  private readonly counts = new Map<string, number>();
  private readonly twinsHash = createHash('sha256');
  private hasTwins = false;

  constructor(private readonly spec: Spec) {}

  name(row: JsonObject): RowIdentity {
    const { plain, secret } = cellsOf(this.spec, row);
    const whole = hash([this.spec.path, plain], 16);
    const count = (this.counts.get(whole) ?? 0) + 1;
    this.counts.set(whole, count);
    if (count > 1 && secret.length > 0) {
      this.twinsHash.update(JSON.stringify([whole, secret]));
      this.hasTwins = true;
    }
    return { name: count > 1 ? `${whole}_${count}` : whole, ...rowHashesOf(this.spec, row) };
  }

  /** Call it once, after the last row. */
  twins(): string | undefined {
    return this.hasTwins ? scryptSync(this.twinsHash.digest(), this.spec.path, 8).toString('hex') : undefined;
  }
}

/** A checksum that does not depend on the order. */
export function checksumOf(hashes: string[]): string {
  return hashes
    .reduce((sum, each) => BigInt.asUintN(64, sum + BigInt(`0x${each.slice(0, 16)}`)), 0n)
    .toString(16);
}
