import type { Page } from 'playwright';
import { type Deadline, raced, TIMED_OUT } from '../../core/deadline.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import { SCREENSHOT_MS } from '../../core/waits/browser.js';
import type { DevTools } from '../chromium/devtools.js';
import { withSecretsMasked } from './mask-secrets.js';

/** Takes a page's screenshots, always with its secrets masked. */
export class Camera {
  /** `devTools` is given only where a device pixel is a CSS pixel. */
  constructor(
    private readonly page: Page,
    private readonly redactor: Redactor,
    private readonly devTools?: DevTools,
  ) {}

  /** A JPEG. */
  viewport(quality: number, deadline: Deadline): Promise<Buffer> {
    return this.masked(deadline, async () => {
      // Chromium refuses now and then, as between two documents.
      const jpeg =
        this.devTools &&
        (await raced(this.devTools.screenshot(quality), SCREENSHOT_MS).catch(() => undefined));
      if (jpeg === TIMED_OUT) throw new Error('The page drew nothing.');
      return (
        jpeg ??
        this.page.screenshot({
          type: 'jpeg',
          quality,
          scale: 'css',
          caret: 'initial',
          timeout: SCREENSHOT_MS,
        })
      );
    });
  }

  masked(deadline: Deadline, capture: () => Promise<Buffer>): Promise<Buffer> {
    return withSecretsMasked(this.page, this.redactor, deadline, capture);
  }
}
