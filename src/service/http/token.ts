import { randomBytes } from 'node:crypto';
import { chmod, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../core/errors.js';
import { writePrivateText } from '../../core/files/private-files.js';
import type { Settings } from '../../core/settings.js';

/** The prefix is the format's version. */
export const newToken = () => `taskrun1_${randomBytes(32).toString('base64url')}`;

/** The one in TASKRUN_TOKEN, else one that is made once and kept in `file`. */
export async function tokenFor({ env, privateDir }: Settings): Promise<{ token: string; file?: string }> {
  const given = env.TASKRUN_TOKEN?.trim();
  if (given && /[^!-~]/.test(given))
    throw new UsageError(
      'TASKRUN_TOKEN goes in a header, so it may hold only ASCII characters, and no spaces.',
    );
  if (given) return { token: given };

  const file = join(privateDir, 'token');
  const kept = (await readFile(file, 'utf8').catch(() => '')).trim();
  const token = kept || newToken();
  if (kept) await chmod(file, 0o600);
  else await writePrivateText(file, token);
  return { token, file };
}
