import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Picture } from '../browser/screenshot.js';
import { EnvironmentError, messageOf } from '../core/errors.js';

/** Writes one task's screenshots into the run's folder, and gives their paths there. */
export function pictureSaver(dir: string, taskId: string): (picture: Picture) => Promise<string> {
  let count = 0;
  let last: { jpeg: Buffer; path: string } | undefined;
  return async ({ jpeg }) => {
    // Steps that only read leave the page as it was.
    if (last?.jpeg.equals(jpeg)) return last.path;
    const path = `shots/${taskId}-${++count}.jpg`;
    try {
      await mkdir(join(dir, 'shots'), { recursive: true });
      await writeFile(join(dir, path), jpeg);
    } catch (error) {
      const isFull = (error as NodeJS.ErrnoException).code === 'ENOSPC';
      throw new EnvironmentError(
        `Could not write ${join(dir, path)}: ${isFull ? 'the disk is full' : messageOf(error)}.`,
      );
    }
    last = { jpeg, path };
    return path;
  };
}
