import { basename, join } from 'node:path';
import type { Picture } from '../../browser/screenshot.js';
import { writeNew } from './task-files.js';

/** Writes one task's screenshots into the run's folder, beside those of its earlier runs, and gives their paths there. */
export function pictureSaver(dir: string, taskId: string): (picture: Picture) => Promise<string> {
  let count = 0;
  let last: { jpeg: Buffer; path: string } | undefined;
  return async ({ jpeg }) => {
    // Steps that only read leave the page as it was.
    if (last?.jpeg.equals(jpeg)) return last.path;
    const file = await writeNew(join(dir, 'shots', `${taskId}-${++count}.jpg`), jpeg);
    last = { jpeg, path: `shots/${basename(file)}` };
    return last.path;
  };
}
