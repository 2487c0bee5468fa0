import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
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

/** Runs `write`, and turns a system error into a readable message. */
export function withWriteErrors<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const { code = '', syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new EnvironmentError(`Cannot write ${path}: ${CAUSES[code] ?? message}.`, { cause: error });
  }
}

/** Appends a whole line or nothing, because a partial line would corrupt the next one too. Gives where it begins. */
export function appendLine(file: string, pieces: (string | Buffer)[], { flush = false } = {}): number {
  return withWriteErrors(file, () =>
    withFile(file, 'a', (fd) => {
      const { size } = fstatSync(fd);
      try {
        for (const piece of pieces) writeFileSync(fd, piece);
        if (flush) fsyncSync(fd);
        return size;
      } catch (error) {
        if (fstatSync(fd).size > size) ftruncateSync(fd, size);
        throw error;
      }
    }),
  );
}

export function appendJsonLine(file: string, value: unknown, options?: { flush?: boolean }): void {
  appendLine(file, [`${JSON.stringify(value)}\n`], options);
}

/** Writes a temporary file part by part, then renames it, so that `file` is never incomplete. */
export function replaceFile(file: string, parts: Iterable<string | Buffer>, { flush = false } = {}): void {
  const temp = tempPathOf(file);
  withWriteErrors(file, () => {
    try {
      withFile(temp, 'w', (fd) => {
        for (const part of parts) writeFileSync(fd, part);
        if (flush) fsyncSync(fd);
      });
      renameSync(temp, file);
    } finally {
      if (existsSync(temp)) rmSync(temp);
    }
  });
}

/** As `replaceFile`, for parts that have to be waited for. */
export async function replaceFileFromStream(file: string, parts: AsyncIterable<Uint8Array>): Promise<void> {
  const temp = tempPathOf(file);
  try {
    for await (const part of parts)
      withWriteErrors(file, () => withFile(temp, 'a', (fd) => writeFileSync(fd, part)));
    withWriteErrors(file, () => renameSync(temp, file));
  } finally {
    if (existsSync(temp)) rmSync(temp);
  }
}

/** Removes a partial last line that a killed process left, which would corrupt the next one too. */
export function dropIncompleteLine(file: string): void {
  if (!existsSync(file)) return;
  withWriteErrors(file, () =>
    withFile(file, 'r+', (fd) => {
      const tail = Buffer.alloc(64 * 1024);
      for (let end = fstatSync(fd).size; ; end -= tail.length) {
        const start = Math.max(0, end - tail.length);
        const newline = tail.subarray(0, readSync(fd, tail, 0, end - start, start)).lastIndexOf('\n');
        if (newline >= 0 || start === 0) return ftruncateSync(fd, start + newline + 1);
      }
    }),
  );
}

export function* jsonLines(values: Iterable<unknown>): Generator<string> {
  for (const value of values) yield `${JSON.stringify(value)}\n`;
}

export function tempPathOf(path: string): string {
  return `${path}.${randomUUID().slice(0, 8)}.tmp`;
}

function withFile<T>(file: string, flags: 'a' | 'w' | 'r+', use: (fd: number) => T): T {
  if (!existsSync(file)) mkdirSync(dirname(file), { recursive: true });
  const fd = openSync(file, flags);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}
