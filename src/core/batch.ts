import type { Json } from './json.js';
import { isPasswordName } from './names/password.js';
import type { Position } from './source.js';
import type { Check } from './step.js';

export interface RowFile {
  kind: 'file';
  /** Absolute; `path` is how messages show it. */
  file: string;
  path: string;
  sheet?: string;
  encoding?: string;
}

export type RowSource =
  | RowFile
  | { kind: 'list'; items: Json[] }
  /** The pages of the spec's `crawl`. */
  | { kind: 'crawl' }
  /** A list in the data of another spec of the run, which `spec` names by its path. `isLocal`: it reads no site. */
  | { kind: 'result'; spec: string; field: string; isLocal: boolean };

export interface Rows {
  source: RowSource;
  /** Left out for `--rows`. */
  at?: Position;
  /** The columns that the spec uses, as it spells them, each with the place of its first use. */
  columns: { name: string; at: Position }[];
  /** The columns that it marks as secret. */
  secret: string[];
}

/** Times are in milliseconds. */
export interface Retries {
  max: number;
  delay: number;
  when?: Check[];
}

/** How a spec's tasks are started. None of it changes what a task does, or whether it passes. */
export interface Pacing {
  concurrency?: number;
  /** The least time between two starts, in milliseconds. */
  interval?: number;
  retries: Retries;
  repeatable: boolean;
}

/** One of `total` parts of a run, from 1. */
export interface Shard {
  index: number;
  total: number;
}

/** Equal for `First Name`, `first_name` and `firstName`. */
export function columnKey(name: string): string {
  return (
    name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s_\-\u200b\ufeff]/g, '') || name.trim()
  );
}

/** A password column is always secret: a row is reported even if its task never types it. */
export function isSecretColumn(name: string, { secret }: Pick<Rows, 'secret'>): boolean {
  const key = columnKey(name);
  return [name, key].some(isPasswordName) || secret.some((each) => columnKey(each) === key);
}
