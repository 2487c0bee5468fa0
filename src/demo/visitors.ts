import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

const REMEMBERED_VISITORS = 10_000;

/** One browser context. Each has its own cart and login, so tasks that run at once never meet. */
export interface Visitor {
  id: string;
}

const visitors = new Map<string, Visitor>();

export function identify(request: IncomingMessage, response: ServerResponse): Visitor {
  const known = visitors.get(/\bvisitor=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1] ?? '');
  if (known) return known;

  const [oldest] = visitors.keys();
  if (oldest && visitors.size >= REMEMBERED_VISITORS) visitors.delete(oldest);
  const visitor = { id: randomUUID() };
  visitors.set(visitor.id, visitor);
  response.setHeader('set-cookie', `visitor=${visitor.id}; Path=/; HttpOnly; SameSite=Lax`);
  return visitor;
}

/** State of which each visitor gets a fresh copy on first use. */
export function perVisitor<T>(create: () => T): (visitor: Visitor) => T {
  const states = new WeakMap<Visitor, T>();
  return (visitor) => {
    const state = states.get(visitor) ?? create();
    states.set(visitor, state);
    return state;
  };
}
