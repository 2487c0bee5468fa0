import type { Page } from 'playwright';
import { Deadline, raced, TIMED_OUT } from '../../core/deadline.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import { SCREENSHOT_MS, SCREENSHOT_REUSE_MS } from '../../core/waits/browser.js';
import type { DevTools } from '../chromium/devtools.js';
import { isBetweenDocuments } from '../page/errors.js';
import { withSecretsMasked } from './mask-secrets.js';

/** Takes a page's screenshots, always with its secrets masked. */
export class Camera {
  private last?: { jpeg: Promise<Buffer>; quality: number; secrets: number; endedAt: number };
  private turn: Promise<unknown> = Promise.resolve();

  /** `devTools` is given only where a device pixel is a CSS pixel. */
  constructor(
    private readonly page: Page,
    private readonly redactor: Redactor,
    private readonly devTools?: DevTools,
  ) {}

  /** A JPEG. With `mayReuse`, one that is being taken, or has only just been, will do. */
  viewport(quality: number, deadline: Deadline, mayReuse = false): Promise<Buffer> {
    const { last } = this;
    const secrets = this.redactor.size;
    // A secret that was learnt since, such as a token that the action stored, is not masked in it.
    const isAlike = last?.quality === quality && last.secrets === secrets;
    if (mayReuse && isAlike && performance.now() - last.endedAt < SCREENSHOT_REUSE_MS) return last.jpeg;
    const taken = this.masked(deadline, () => this.captureOnceDrawn(quality, deadline.signal));
    const shot = { jpeg: taken, quality, secrets, endedAt: Infinity };
    taken.then(
      () => (shot.endedAt = performance.now()),
      () => (shot.endedAt = -Infinity),
    );
    this.last = shot;
    return taken;
  }

  /** One at a time, since each takes the masks off when it is done. */
  masked(deadline: Deadline, capture: () => Promise<Buffer>): Promise<Buffer> {
    const shot = this.turn.then(() => withSecretsMasked(this.page, this.redactor, deadline, capture));
    this.turn = shot.catch(() => {});
    return shot;
  }

  /** The page has changed, or is about to. */
  forget(): void {
    this.last = undefined;
  }

  /** Chromium refuses between two documents, as while its own error page takes the place of a site's. */
  private async captureOnceDrawn(quality: number, signal: AbortSignal): Promise<Buffer> {
    const limit = new Deadline(SCREENSHOT_MS, signal);
    for (;;) {
      try {
        return await this.capture(quality);
      } catch (error) {
        if (!isBetweenDocuments(error) || !(await limit.poll())) throw error;
      }
    }
  }

  private async capture(quality: number): Promise<Buffer> {
    const jpeg =
      this.devTools && (await raced(this.devTools.screenshot(quality), SCREENSHOT_MS).catch(() => undefined));
    if (jpeg === TIMED_OUT) throw new Error('The page drew nothing.');
    return (
      jpeg ??
      this.page.screenshot({ type: 'jpeg', quality, scale: 'css', caret: 'initial', timeout: SCREENSHOT_MS })
    );
  }
}
