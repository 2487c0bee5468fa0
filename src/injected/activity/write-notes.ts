// Reports to the request log what only the page knows: a write's cause, and a response that may be lost on navigation.

import { hasErrorInBody } from '../../core/requests/error-in-body.js';
import { NOTE_MARK, type RequestNote, type ResponseNote } from '../../core/requests/log.js';
import { documentId } from '../refs.js';
import { currentJob, type Job, native } from './jobs.js';

const MOST_CHARACTERS = 100_000;

/** How many requests the document has sent, and how many of them were writes unlike any before. */
export const tally = { requests: 0, newWrites: 0 };

const written = new Set<number>();

export interface WriteNote extends RequestNote {
  /** A service worker gets the request first, and may respond in the site's place. */
  isControlled: boolean;
}

const report = (note: WriteNote | ResponseNote) => native.debug(NOTE_MARK + JSON.stringify(note));

function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

function describeBody(body: unknown): string {
  if (body instanceof FormData)
    return JSON.stringify([...body].map(([name, value]) => [name, describeBody(value)]));
  if (body instanceof Blob) return `${body instanceof File ? body.name : ''} ${body.size}`;
  return String(body ?? '');
}

function isControlled(): boolean {
  try {
    return Boolean(navigator.serviceWorker?.controller);
  } catch {
    // A sandboxed frame may not ask.
    return false;
  }
}

/** Called when a request starts. For a possible write, returns the function to call with its response body. */
export function noteSending({ request, origin, isDelayed }: Job, body: unknown) {
  tally.requests++;
  if (!request || /^(GET|HEAD|OPTIONS)$/.test(request.method)) return undefined;
  const hash = hashOf(`${request.method} ${request.url} ${describeBody(body)}`);
  if (!written.has(hash)) tally.newWrites++;
  written.add(hash);

  const id = `${documentId}:${tally.requests}`;
  const cause = { origin, wasDelayed: isDelayed, isFromLoop: currentJob()?.background === true };
  report({
    id,
    ...request,
    cause,
    isParting: /^(beforeunload|pagehide|unload)$/.test(window.event?.type ?? ''),
    isControlled: isControlled(),
    digest: body instanceof FormData || body instanceof File ? `#${hash}` : undefined,
  });
  return (answer: string) => {
    if (hasErrorInBody(answer, false)) report({ id, answer: answer.slice(0, MOST_CHARACTERS) });
  };
}
