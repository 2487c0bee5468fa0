import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, parse } from 'node:path';
import { EnvironmentError, messageOf } from '../../core/errors.js';
import { safeFileName } from '../../core/files/file-name.js';
import type { StepTask } from '../../steps/context.js';

/** Writes a file, adding a number to its name if that is taken. Returns its path. */
export async function writeNew(path: string, content: Buffer | string): Promise<string> {
  const { dir, name, ext } = parse(path);
  for (let count = 1; ; count++) {
    const free = count === 1 ? path : join(dir, `${name}-${count}${ext}`);
    try {
      await mkdir(dirname(free), { recursive: true });
      await writeFile(free, content, { flag: 'wx' });
      return free;
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code === 'EEXIST' && syscall === 'open') continue;
      throw new EnvironmentError(
        `Could not write ${free}: ${code === 'ENOSPC' ? 'the disk is full' : messageOf(error)}.`,
      );
    }
  }
}

/** Keeps one task's downloads. The run's folder gets shared, so a private file goes to an owner-only one. */
export function fileSaver(dir: string, taskId: string): StepTask['saveFile'] {
  return async (name, content, { isPrivate }) => {
    const folder = isPrivate ? await mkdtemp(join(tmpdir(), 'taskrun-')) : join(dir, 'downloads', taskId);
    return writeNew(join(folder, safeFileName(name)), content);
  };
}
