import { stripVTControlCharacters } from 'node:util';
import type { Deadline } from '../../core/deadline.js';
import { messageOf, TaskError } from '../../core/errors.js';

/** The element or its document went away before anything was done to it. Looking again is safe. */
export class Gone extends Error {}

/** Returns undefined if the element or document has gone. */
export async function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Gone) return undefined;
    throw error;
  }
}

/** Playwright's message without its method name and call log. */
export function reasonOf(error: unknown): string {
  const [first = ''] = stripVTControlCharacters(messageOf(error)).split('\n');
  return first.replace(/^\w+\.\w+: (Error: )?/, '');
}

export function isTimeout(error: unknown): boolean {
  return error instanceof Error && error.name === 'TimeoutError';
}

export function isDocumentGone(error: unknown): boolean {
  return /context was destroyed|Cannot find (default execution )?context|rame (was|got|has been) detached|navigated or closed|not attached to the DOM|Unable to adopt|garbage collected|Promise was collected/.test(
    messageOf(error),
  );
}

/** Whether a screenshot failed because the next document has not been drawn yet. */
export function isBetweenDocuments(error: unknown): boolean {
  return (
    isDocumentGone(error) ||
    /Unable to capture screenshot|Not attached to an active page/.test(messageOf(error))
  );
}

/** The error for a page or browser that has crashed or closed, if that is what this one means. */
export function asCrash(error: unknown): TaskError | undefined {
  const reason = reasonOf(error);
  if (/(Target|Page) crashed|page crashed/.test(reason))
    return new TaskError('BROWSER_ERROR', 'The page crashed.');
  const isClosed = /has been closed|Target closed|Browser closed|Connection closed/.test(reason);
  return isClosed
    ? new TaskError('BROWSER_ERROR', 'The page or its browser closed unexpectedly.')
    : undefined;
}

/** Retries while the page keeps replacing the element or document. */
export async function retryIfGone<T>(deadline: Deadline, look: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await look();
    } catch (error) {
      if (!(error instanceof Gone)) throw error;
      if (!(await deadline.poll()) && tries > 2) {
        throw new TaskError(
          'NOT_SETTLED',
          `The page kept replacing the elements that the step needs for ${deadline}.`,
        );
      }
    }
  }
}

/** Whether a request's failure, in any browser's words, says that it was cancelled. */
export function isCancelled(failure: string): boolean {
  return /ABORTED|cancel/i.test(failure);
}

/** Also counts a navigation that gave way to another, or to a download. */
export function isCancelledOrInterrupted(failure: string): boolean {
  return isCancelled(failure) || /interrupted/i.test(failure);
}
