import { randomBytes } from 'node:crypto';
import { chmod, readFile } from 'node:fs/promises';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { UsageError } from '../../core/errors.js';
import { writePrivateText } from '../../core/files/private-files.js';
import type { Settings } from '../../core/settings.js';
import { ServiceError } from '../errors.js';

export interface Access {
  token: string;
  /** The address that it listens on. */
  host: string;
  /** Where callers reach it, if that is under another name. */
  publicUrl?: string;
}

export const inUrl = (host: string) => (host.includes(':') && !host.startsWith('[') ? `[${host}]` : host);

function ownNames({ host, publicUrl }: Access): string[] {
  const everywhere = host === '0.0.0.0' || host === '::' ? Object.values(networkInterfaces()).flat() : [];
  const names = ['localhost', '127.0.0.1', '::1', host, ...everywhere.flatMap((each) => each?.address ?? [])];
  return [
    ...names.map((name) => inUrl(name).toLowerCase()),
    ...(publicUrl ? [new URL(publicUrl).hostname] : []),
  ];
}

/** Checks the token, and blocks web pages, even local ones, that call directly or by DNS rebinding. */
export function checkAccess(access: Access): MiddlewareHandler {
  const names = ownNames(access);
  return async ({ req }, next) => {
    const host = req.header('host')?.toLowerCase() ?? '';
    if (!names.includes(host.replace(/:\d+$/, '')))
      throw new ServiceError(
        'FORBIDDEN',
        "The Host header is not this service's. If it should be, start it with --public-url.",
      );
    const origin = req.header('origin');
    if (
      origin !== undefined &&
      origin !== `http://${host}` &&
      origin !== (access.publicUrl && new URL(access.publicUrl).origin)
    )
      throw new ServiceError('FORBIDDEN', 'The service takes no requests from pages of another origin.');
    const [, token = ''] = /^Bearer +(\S+)$/i.exec(req.header('authorization') ?? '') ?? [];
    if (!(await timingSafeEqual(access.token, token)))
      throw new ServiceError(
        'UNAUTHORIZED',
        'Send the header "Authorization: Bearer TOKEN". The token is in TASKRUN_TOKEN, or in the file that the service named at its start.',
      );
    await next();
  };
}

/** The prefix is the format's version. */
export const newToken = () => `taskrun1_${randomBytes(32).toString('base64url')}`;

/** TASKRUN_TOKEN if it is set, or else a token that is generated once and kept in `file`. */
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
