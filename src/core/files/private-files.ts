import { randomUUID } from 'node:crypto';
import { chmod, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { EnvironmentError, messageOf } from '../errors.js';

/** Makes a file that holds credentials: whole or not at all, for its owner only, and ignored by git. */
export async function writePrivately(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const folder = dirname(file);
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await chmod(folder, 0o700);
    await writeFile(join(folder, '.gitignore'), '*\n', { mode: 0o600 });
    await write(draft);
    await chmod(draft, 0o600);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new EnvironmentError(`Could not write ${file}: ${messageOf(error)}.`);
  }
}

export function writePrivateText(file: string, text: string): Promise<void> {
  return writePrivately(file, (draft) => writeFile(draft, text, { mode: 0o600 }));
}
