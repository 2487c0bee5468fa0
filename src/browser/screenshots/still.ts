// A screenshot for comparing: lossless, with no caret and no animation, and with its secrets covered.

import type { ElementHandle } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { STILL_SCREENSHOT_MS } from '../../core/waits/sites.js';
import { asCrash, Gone, isDocumentGone, reasonOf } from '../page/errors.js';
import { unlessFrozen } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';

const MASKED = 'data-taskrun-masked';

/**
 * Runs in the page. Ends animations, and holds endless ones at their start. Playwright's own way cancels those,
 * and the covers over secrets are among them.
 */
function freeze(): { release(): void; isLoading: boolean } {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots)
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  const held: Animation[] = [];
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    if (
      animation.playState !== 'running' ||
      !animation.playbackRate ||
      animation.timeline !== document.timeline
    )
      continue;
    if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    else held.push(animation);
  }
  for (const animation of held) {
    animation.pause();
    animation.currentTime = 0;
  }
  const isAwaited = (image: HTMLImageElement) => {
    const { top, bottom } = image.getBoundingClientRect();
    return !image.complete && image.checkVisibility() && bottom >= 0 && top < innerHeight;
  };
  return {
    isLoading: roots.some((root) => [...root.querySelectorAll('img')].some(isAwaited)),
    release() {
      for (const animation of held) if (animation.playState === 'paused') animation.play();
    },
  };
}

export interface Still {
  png: Buffer;
  /** An image in view had not loaded yet. */
  isLoading: boolean;
}

/** Of `part`, else of the viewport. The `masks` are painted over. */
export async function takeStill(
  tab: Tab,
  deadline: Deadline,
  masks: ElementHandle[],
  part?: ElementHandle,
): Promise<Still> {
  const frames = await tab.frames(deadline);
  const inPage = <T>(work: Promise<T>[]) => unlessFrozen(Promise.all(work), deadline);
  // Playwright masks only what a locator finds.
  const mark = (isOn: boolean) =>
    inPage(
      masks.map((each) =>
        each.evaluate((element: Element, [name, force]) => element.toggleAttribute(name, force), [
          MASKED,
          isOn,
        ] as const),
      ),
    );
  let isLoading = false;
  const capture = async () => {
    const frozen = await inPage(frames.map((frame) => frame.evaluateHandle(freeze)));
    try {
      await mark(true);
      const mask = masks.length > 0 ? frames.map((frame) => frame.locator(`[${MASKED}]`)) : [];
      const options = {
        type: 'png',
        scale: 'css',
        caret: 'hide',
        mask,
        timeout: STILL_SCREENSHOT_MS,
        signal: deadline.signal,
      } as const;
      return await (part ? part.screenshot(options) : tab.page.screenshot(options)).catch((error) => {
        if (isDocumentGone(error)) throw new Gone();
        throw (
          asCrash(error) ?? new TaskError('NOT_SETTLED', `No screenshot could be taken: ${reasonOf(error)}.`)
        );
      });
    } finally {
      const ends = frozen.map((each) =>
        each.evaluate((state) => {
          state.release();
          return state.isLoading;
        }),
      );
      isLoading = (await inPage(ends)).includes(true);
      await mark(false);
    }
  };
  const png = await tab.camera.masked(deadline, capture);
  // It may have scrolled.
  tab.camera.forget();
  return { png, isLoading };
}
