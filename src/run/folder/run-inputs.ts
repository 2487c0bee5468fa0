// `plan.json`: what a run was made from. Resuming and merging read it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Shard } from '../../core/batch.js';
import { isRecord } from '../../core/json.js';
import { replaceFile } from '../../report/disk.js';
import { FORMAT_VERSION, readVersioned } from '../../report/manifest.js';
import { DamagedFileError } from '../../report/read-json.js';
import type { SpecRecord } from './task-identity.js';

export interface RunPlan {
  /** Left out in version 1. */
  version?: number;
  shard?: Shard;
  /** Which hash of a row decides its shard. Version 1 used `name`, so a run that continues one must too. */
  dealtBy: 'name' | 'key';
  /** By the spec's path. */
  specs: Record<string, SpecRecord>;
}

export const planFile = (dir: string) => join(dir, 'plan.json');

export function writePlan(dir: string, plan: RunPlan): void {
  const text = JSON.stringify({ version: FORMAT_VERSION, ...plan }, null, 2);
  replaceFile(planFile(dir), [`${text}\n`], { flush: true });
}

/** Undefined for a merged run, and for one that was killed as it began. */
export function readPlan(dir: string): RunPlan | undefined {
  const file = planFile(dir);
  if (!existsSync(file)) return undefined;
  const plan = readVersioned(file);
  if (!isPlan(plan)) throw new DamagedFileError(file, 'it does not say what the run was made from');
  return { dealtBy: 'name', ...plan };
}

export const pathsOf = ({ specs }: Pick<RunPlan, 'specs'>) => Object.keys(specs).sort();

function isPlan(value: unknown): value is Omit<RunPlan, 'dealtBy'> {
  if (!isRecord(value) || !isRecord(value.specs)) return false;
  const records = Object.values(value.specs);
  return (
    (value.shard === undefined || isRecord(value.shard)) &&
    records.length > 0 &&
    records.every((record) => isRecord(record) && typeof record.digest === 'string')
  );
}
