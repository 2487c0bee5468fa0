// Connects to a Redis server or cluster, using only commands that managed services allow.

import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { raced, TIMED_OUT } from '../../core/deadline.js';
import { EnvironmentError, messageOf, UsageError } from '../../core/errors.js';
import { REDIS_CONNECT_MS, REDIS_RECONNECT_MS, REDIS_SOCKET_MS } from '../../core/waits/run.js';

/** Temporary errors, while Redis starts or changes roles. */
const TEMPORARY_ERROR = /^(LOADING|BUSY|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|READONLY|UNBLOCKED)\b/;

/** Commands wait for a Redis that is down. The caller decides for how long. */
const ANY_SERVER = {
  lazyConnect: true,
  maxRetriesPerRequest: null,
  socketTimeout: REDIS_SOCKET_MS,
  // The check needs INFO. Resending a command on a new connection has the same effect.
  enableReadyCheck: false,
};
const ONE_SERVER = {
  ...ANY_SERVER,
  retryStrategy: () => REDIS_RECONNECT_MS,
  reconnectOnError: ({ message }) => TEMPORARY_ERROR.test(message) && 2,
} satisfies RedisOptions;

export type Connection = (Redis | Cluster) & { duplicate(): Connection };

/** `host` is the address without its password. */
export async function connect(
  url: string,
  signal: AbortSignal,
): Promise<{ redis: Connection; host: string }> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new UsageError('--queue takes the address of a Redis, such as redis://localhost:6379.');
  const { host } = new URL(url);
  const opened: Connection[] = [];
  let cause: unknown;
  const open = async <T extends Connection>(redis: T): Promise<T> => {
    opened.push(redis);
    redis.on('error', (error) => {
      cause ??= error;
    });
    await redis.connect();
    return redis;
  };
  try {
    const opening = open(new Redis(url, ONE_SERVER)).then(async (server) =>
      (await hasPeers(server)) ? open(clusterOf(server)) : server,
    );
    const redis = await raced(opening, REDIS_CONNECT_MS, signal);
    if (redis === TIMED_OUT) throw new Error('no answer');
    opened.pop();
    return { redis, host };
  } catch (error) {
    throw redisError(host, signal.aborted ? 'no answer yet' : (cause ?? error));
  } finally {
    for (const redis of opened) redis.disconnect();
  }
}

export function redisError(host: string, cause: unknown): EnvironmentError {
  const reason = messageOf(cause).replace(/\.$/, '') || 'no answer';
  const advice = /NOPERM|\bACL\b|can't (run|access)/.test(reason)
    ? ' Its user needs `~taskrun:* +@all -@dangerous`.'
    : '';
  return new EnvironmentError(`Cannot use the Redis at ${host}: ${reason}.${advice}`);
}

/** Redis rejected the command, and would do so again. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Error && error.name === 'ReplyError' && !TEMPORARY_ERROR.test(error.message);
}

/** The only node of a cluster is used as a plain server: it may not know its own address. */
async function hasPeers(server: Redis): Promise<boolean> {
  const slots = await server.cluster('SLOTS').catch((error) => {
    if (!isRefusal(error) || /^(NOAUTH|WRONGPASS)/.test(messageOf(error))) throw error;
    return [];
  });
  return new Set(slots.flatMap(([, , ...nodes]) => nodes.map(([, , id]) => id))).size > 1;
}

function clusterOf({ options: { host, port, username, password, tls } }: Redis): Cluster {
  return new Cluster([{ host, port }], {
    lazyConnect: true,
    clusterRetryStrategy: () => REDIS_RECONNECT_MS,
    // Certificates name hosts, not IP addresses.
    dnsLookup: (address, done) => done(null, address),
    redisOptions: { ...ANY_SERVER, username, password, tls },
  });
}
