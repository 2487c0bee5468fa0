// The images that results name, and copying them between run folders.
import { copyFileSync, mkdirSync, statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import type { TaskResult } from '../core/results.js';
import { withWriteErrors } from './disk.js';

export function checkImagesOf({ steps }: TaskResult): string[] {
  return steps.flatMap(({ checks = [] }) =>
    checks.flatMap(({ images = [] }) => images.map(({ path }) => path)),
  );
}

export function copyCheckImages(result: TaskResult, from: string, into: string): void {
  for (const path of checkImagesOf(result)) copyImage({ dir: from, path }, { dir: into, path });
}

interface Place {
  dir: string;
  path: string;
}

/** False if the image is gone, or a path leads out of its run's folder. */
export function copyImage(from: Place, to: Place): boolean {
  const [source, target] = [fileAt(from), fileAt(to)];
  if (!source || !target || !statSync(source, { throwIfNoEntry: false })?.isFile()) return false;
  withWriteErrors(target, () => {
    mkdirSync(dirname(target), { recursive: true });
    copyFileSync(source, target);
  });
  return true;
}

function fileAt({ dir, path }: Place): string | undefined {
  const file = resolve(dir, path);
  return file.startsWith(resolve(dir) + sep) ? file : undefined;
}
