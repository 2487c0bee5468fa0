import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { EnvironmentError } from '../core/errors.js';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than the system allows',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the file system is read-only',
  EBUSY: 'another program has it open',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of its path is a file, not a folder',
  EEXIST: 'part of its path is a file, not a folder',
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** Runs `write`, putting a refusal by the system into words. */
export function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const { code = '', syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new EnvironmentError(`Cannot write ${path}: ${CAUSES[code] ?? message}.`, { cause: error });
  }
}

/** Adds a whole line or nothing: half of one would spoil the next as well. */
export function appendJsonLine(file: string, value: unknown): void {
  writing(file, () =>
    withFile(file, 'a', (fd) => {
      const { size } = fstatSync(fd);
      try {
        writeFileSync(fd, `${JSON.stringify(value)}\n`);
      } catch (error) {
        if (fstatSync(fd).size > size) ftruncateSync(fd, size);
        throw error;
      }
    }),
  );
}

/** Writes a draft part by part, which takes the file's place only once it is whole. */
export function replaceFile(file: string, parts: Iterable<string>): void {
  const draft = draftOf(file);
  writing(file, () => {
    try {
      withFile(draft, 'w', (fd) => {
        for (const part of parts) writeFileSync(fd, part);
      });
      renameSync(draft, file);
    } finally {
      if (existsSync(draft)) rmSync(draft);
    }
  });
}

export function draftOf(path: string): string {
  return `${path}.${randomUUID().slice(0, 8)}.tmp`;
}

function withFile(file: string, flags: 'a' | 'w', use: (fd: number) => void): void {
  mkdirSync(dirname(file), { recursive: true });
  const fd = openSync(file, flags);
  try {
    use(fd);
  } finally {
    closeSync(fd);
  }
}
