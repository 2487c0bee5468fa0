import type { IncomingMessage, RequestListener } from 'node:http';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import { identify, type Visitor } from './visitors.js';

export interface SiteRequest {
  visitor: Visitor;
  /** The query's and the posted form's fields, trimmed. One that is absent is empty. */
  field(name: string): string;
  /** The part of the path that matched the route's final `*`. */
  id: string;
}

export interface Reply {
  type: string;
  /** Chunks are sent as they come. An error while streaming breaks the connection. */
  body: string | Buffer | AsyncIterable<string>;
  status?: number;
  headers?: Record<string, string>;
}

export type Handler = (request: SiteRequest) => Reply | Promise<Reply>;

/** Keyed by method and path, such as `GET /shop`. A path's last part may be `*`. */
export type Routes = Record<string, Handler>;

/** An error response, with a message for the visitor. */
export class HttpError extends Error {
  constructor(
    message: string,
    readonly status = 422,
  ) {
    super(message);
  }
}

export function router(routes: Routes): RequestListener {
  return async (request, response) => {
    try {
      const visitor = identify(request, response);
      const { type, body, status = 200, headers } = await handle(routes, request, visitor);
      response.writeHead(status, { 'content-type': type, ...headers });
      if (typeof body === 'string' || Buffer.isBuffer(body)) response.end(body);
      else pipeline(body, response, () => {});
    } catch (error) {
      const status = error instanceof HttpError ? error.status : 500;
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(messageOf(error));
    }
  };
}

/** A JSON endpoint with a delay, like a real one. */
export function api(latencyMs: number, respond: (request: SiteRequest) => unknown): Handler {
  return async (request) => {
    await delay(latencyMs);
    return { type: 'application/json', body: JSON.stringify(respond(request)) };
  };
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new HttpError('There is nothing at this address.', 404);
  return value;
}

async function handle(routes: Routes, request: IncomingMessage, visitor: Visitor): Promise<Reply> {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://demo');
  const route = `${request.method} ${pathname}`;
  const id = route.slice(route.lastIndexOf('/') + 1);
  const handler = found(routes[route] ?? routes[route.replace(/[^/]+$/, '*')]);
  const form = new URLSearchParams(await text(request));
  return handler({ visitor, id, field: (name) => (form.get(name) ?? searchParams.get(name) ?? '').trim() });
}
