import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { StorageState } from '../../browser/context/storage-state.js';
import { TaskError } from '../../core/errors.js';
import { writePrivateText } from '../../core/files/private-files.js';

const VERSION = 1;

/** Which login: a name on one site. */
export interface LoginId {
  name: string;
  origin: string;
}

export interface SavedLogin {
  savedAt: string;
  /** A hash of the values that its login file was given. One saved by hand has none. */
  account?: string;
  state: StorageState;
}

/** The hash tells apart names that differ only in case or in characters that no file name can hold. */
function loginFile(folder: string, { name, origin }: LoginId): string {
  const readable = `${name}@${origin.replace(/^\w+:\/\//, '')}`
    .replace(/[^\w@.-]+/g, '_')
    .replace(/^\./, '_');
  const hash = createHash('sha256').update(`${name}\n${origin}`).digest('hex');
  return join(folder, 'logins', `${readable.slice(0, 80)}-${hash.slice(0, 12)}.json`);
}

/** A file that is missing or damaged is no login. */
export async function readLogin(folder: string, id: LoginId): Promise<SavedLogin | undefined> {
  const file = loginFile(folder, id);
  const saved = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (saved?.version > VERSION)
    throw new TaskError('LOGIN_LOST', `${file} was saved by a newer taskrun. Upgrade, or delete that file.`);
  const isValid = Array.isArray(saved?.state?.cookies) && Array.isArray(saved.state.origins);
  return isValid && saved.version === VERSION ? saved : undefined;
}

export function writeLogin(folder: string, id: LoginId, login: SavedLogin): Promise<void> {
  const { savedAt, account, state } = login;
  const saved = { version: VERSION, name: id.name, origin: id.origin, savedAt, account, state };
  return writePrivateText(loginFile(folder, id), JSON.stringify(saved));
}
