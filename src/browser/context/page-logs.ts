import type { Page } from 'playwright';
import type { PageLog } from '../../core/results.js';
import { clip } from '../../core/text.js';
import { isCancelled } from '../page/errors.js';

const MOST_LOGS = 50;

/** Adds the page's console errors, exceptions and failed requests to `logs`. */
export function collectLogs(page: Page, logs: PageLog[]): void {
  const log = (kind: PageLog['kind'], text: string) => {
    // The latest are nearest to a failure.
    if (logs.push({ kind, text: clip(text, 1000) }) > MOST_LOGS) logs.shift();
  };
  page.on('pageerror', (error) => log('exception', error.message));
  page.on('console', (message) => {
    // The browser's own line about a failed request would repeat ours.
    const isOurs = message.text().startsWith('Failed to load resource');
    if (message.type() === 'error' && !isOurs) log('console', message.text());
  });
  page.on('response', (response) => {
    const isTrouble = response.status() >= 400 && !response.url().endsWith('/favicon.ico');
    if (isTrouble)
      log('network', `HTTP ${response.status()} for ${response.request().method()} ${response.url()}`);
  });
  page.on('requestfailed', (request) => {
    const reason = request.failure()?.errorText ?? 'failed';
    if (!isCancelled(reason)) log('network', `${reason} for ${request.method()} ${request.url()}`);
  });
}
