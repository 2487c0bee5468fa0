import type { IncomingMessage, RequestListener } from 'node:http';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import { identify, type Visitor } from './visitors.js';

export interface Visit {
  visitor: Visitor;
  /** The query's and the posted form's fields, trimmed. One that is absent is empty. */
  field(name: string): string;
  /** What stood in place of the route's closing `*`. */
  id: string;
}

export interface Reply {
  type: string;
  /** Pieces are sent as they come, and an error among them breaks the connection. */
  body: string | Buffer | AsyncIterable<string>;
  status?: number;
  headers?: Record<string, string>;
}

export type Handler = (browser: Visit) => Reply | Promise<Reply>;

/** Keyed by method and path, such as `GET /shop`. A path's last part may be `*`. */
export type Routes = Record<string, Handler>;

/** A request that the site turns down, with words for the visitor. */
export class Refusal extends Error {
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
      const {
        type,
        body,
        status = 200,
        headers,
      } = await answer(routes, request, identify(request, response));
      response.writeHead(status, { 'content-type': type, ...headers });
      if (typeof body === 'string' || Buffer.isBuffer(body)) response.end(body);
      else pipeline(body, response, () => {});
    } catch (error) {
      const status = error instanceof Refusal ? error.status : 500;
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(messageOf(error));
    }
  };
}

/** A JSON endpoint that takes its time, as real ones do. */
export function api(latencyMs: number, respond: (browser: Visit) => unknown): Handler {
  return async (browser) => {
    await delay(latencyMs);
    return { type: 'application/json', body: JSON.stringify(respond(browser)) };
  };
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Refusal('There is nothing at this address.', 404);
  return value;
}

async function answer(routes: Routes, request: IncomingMessage, visitor: Visitor): Promise<Reply> {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://demo');
  const route = `${request.method} ${pathname}`;
  const id = route.slice(route.lastIndexOf('/') + 1);
  const handler = found(routes[route] ?? routes[route.replace(/[^/]+$/, '*')]);
  const form = new URLSearchParams(await text(request));
  return handler({ visitor, id, field: (name) => (form.get(name) ?? searchParams.get(name) ?? '').trim() });
}
