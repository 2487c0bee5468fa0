import { networkInterfaces } from 'node:os';
import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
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

/** A web page, even one on this machine, can reach the service neither directly nor by rebinding its own name. */
export function gate(access: Access): MiddlewareHandler {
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
