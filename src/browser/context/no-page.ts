// For a task that only sends requests: cookies and an HTTP client, and no browser behind them.
import { EventEmitter } from 'node:events';
import type { Page } from 'playwright';
import { contextOptions } from '../launch/context-options.js';
import { playwright } from '../launch/executable.js';
import { type BrowserSource, UserBrowser } from './user-browser.js';

export const NO_BROWSER: BrowserSource = {
  async open(wanted) {
    const request = await playwright().request.newContext(await contextOptions(wanted.options, wanted.hosts));
    const context = Object.assign(new EventEmitter(), {
      request,
      browser: () => null,
      cookies: async (url: string) => {
        const { cookies } = await request.storageState();
        return cookies.filter(({ domain }) =>
          `.${new URL(url).hostname}`.endsWith(domain.replace(/^\.?/, '.')),
        );
      },
      close: () => request.dispose(),
    });
    // It never loads anything, so nothing else is asked of it.
    const page = Object.assign(new EventEmitter(), {
      context: () => context,
      url: () => 'about:blank',
      isClosed: () => true,
    });
    return UserBrowser.withoutPage(page as unknown as Page, wanted);
  },
};
