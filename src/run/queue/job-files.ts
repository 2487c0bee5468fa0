// The files that a worker sends back.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { EnvironmentError } from '../../core/errors.js';
import { type Json, mapText } from '../../core/json.js';
import type { TaskResult } from '../../core/results.js';
import { writeNew } from '../task/task-files.js';
import type { JobOutput } from './protocol.js';

const slashed = (path: string) => path.replaceAll(sep, '/');

/** The limit is for one task, in each direction, because Redis holds a whole message in memory. */
export function refuseTooLarge(files: string[], what: 'uploads' | 'baselines' | 'files'): void {
  if (files.reduce((sum, file) => sum + statSync(file).size, 0) > 100 * 1024 * 1024)
    throw new EnvironmentError(
      `The task's ${what} are over the queue's limit of 100 MB. Run it without --queue.`,
    );
}

/** Everything that a task wrote into its temporary run folder. */
export function filesIn(dir: string): JobOutput['files'] {
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(dir, path)).isFile(),
  );
  refuseTooLarge(
    paths.map((path) => join(dir, path)),
    'files',
  );
  return paths.map((path) => ({
    path: slashed(path),
    origin: join(dir, path),
    content: readFileSync(join(dir, path)),
  }));
}

/** Writes the files into the run's folder without overwriting any, and returns the result with their new paths. */
export async function unpack({ attempt, files }: JobOutput, dir: string): Promise<TaskResult> {
  const moved = new Map<string, string>();
  for (const { path, origin, content } of files) {
    const wanted = resolve(dir, path);
    if (!wanted.startsWith(dir + sep))
      throw new EnvironmentError(`A worker sent ${path}, which is outside the run's folder.`);
    const file = await writeNew(wanted, content);
    moved.set(origin, file).set(path, slashed(relative(dir, file)));
  }
  const result = attempt.result as unknown as Json;
  return mapText(result, (text) => moved.get(text) ?? text) as unknown as TaskResult;
}
