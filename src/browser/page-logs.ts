import type { BrowserContext } from 'playwright';
import type { PageLog } from '../core/results.js';
import { clip } from '../core/text.js';

const MOST_LOGS = 50;

/** Adds the context's console errors, exceptions and failed requests to `logs`. */
export function collectLogs(context: BrowserContext, logs: PageLog[]): void {
  const log = (kind: PageLog['kind'], text: string) => {
    // The latest are nearest to a failure.
    if (logs.push({ kind, text: clip(text, 1000) }) > MOST_LOGS) logs.shift();
  };
  context.on('weberror', (error) => log('exception', error.error().message));
  context.on('console', (message) => {
    // The browser's own line about a failed request would repeat ours.
    const isOurs = message.text().startsWith('Failed to load resource');
    if (message.type() === 'error' && !isOurs) log('console', message.text());
  });
  context.on('response', (response) => {
    const isTrouble = response.status() >= 400 && !response.url().endsWith('/favicon.ico');
    if (isTrouble)
      log('network', `HTTP ${response.status()} for ${response.request().method()} ${response.url()}`);
  });
  context.on('requestfailed', (request) => {
    const reason = request.failure()?.errorText ?? 'failed';
    if (!/ABORTED|cancel/i.test(reason)) log('network', `${reason} for ${request.method()} ${request.url()}`);
  });
}
