// The files that travel back from a worker.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { EnvironmentError } from '../../core/errors.js';
import { type Json, mapText } from '../../core/json.js';
import type { TaskResult } from '../../core/results.js';
import { writeNew } from '../task/task-files.js';
import { MOST_FILE_BYTES } from './order.js';
import type { Delivery } from './protocol.js';

const slashed = (path: string) => path.replaceAll(sep, '/');

/** Everything that a task wrote into its stand-in for the run's folder. */
export function filesIn(dir: string): Delivery['files'] {
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(dir, path)).isFile(),
  );
  if (paths.reduce((sum, path) => sum + statSync(join(dir, path)).size, 0) > MOST_FILE_BYTES)
    throw new EnvironmentError(
      "The task's files are over the queue's limit of 100 MB. Run it without --queue.",
    );
  return paths.map((path) => ({
    path: slashed(path),
    origin: join(dir, path),
    content: readFileSync(join(dir, path)),
  }));
}

/** Puts the files in the run's folder, over none that is there, and gives the result with their new paths. */
export async function unpack({ attempt, files }: Delivery, dir: string): Promise<TaskResult> {
  const moved = new Map<string, string>();
  for (const { path, origin, content } of files) {
    const wanted = resolve(dir, path);
    if (!wanted.startsWith(dir + sep))
      throw new EnvironmentError(`A worker sent ${path}, which is outside the run's folder.`);
    const file = await writeNew(wanted, content);
    moved.set(origin, file).set(path, slashed(relative(dir, file)));
  }
  return mapText(
    attempt.result as unknown as Json,
    (text) => moved.get(text) ?? text,
  ) as unknown as TaskResult;
}
