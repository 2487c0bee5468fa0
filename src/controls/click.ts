import type { Frame, Request } from 'playwright';
import { PageElement } from '../browser/page/element.js';
import { Gone } from '../browser/page/errors.js';
import { callFrame, unlessFrozen } from '../browser/page/injected-script.js';
import { frameOf } from '../browser/requests/recorder.js';
import type { Deadline } from '../core/deadline.js';
import { messageOf, TaskError } from '../core/errors.js';
import type { Point } from '../injected/targets/point.js';

interface How {
  button?: 'left' | 'right' | 'middle';
  clickCount?: number;
}

/** A real click on the element, or on the label that stands in for it. It never clicks through an overlay. */
export async function clickOn(element: PageElement, deadline: Deadline, how: How = {}): Promise<void> {
  const { ref, position, at } = await element.call(deadline, 'prepareClick', element.point);
  if (at && (await clickAt(element.frame, at, how, deadline))) return;
  // Playwright waits for an element that is not ready, and tries other ways of scrolling to it.
  await new PageElement(element.frame, ref).input('click', deadline, (handle, options) =>
    // With `noWaitAfter`, Playwright would not notice that the target had moved from under the pointer.
    handle.click({ ...options, ...how, position }).catch((error) => {
      // A button may close its own tab.
      const hasClosedTab = /has been closed.*performing click action/s.test(messageOf(error));
      if (!hasClosedTab) throw error;
    }),
  );
}

/** False only if the page is known not to have got the click. */
async function clickAt(frame: Frame, { x, y }: Point, how: How, deadline: Deadline): Promise<boolean> {
  const page = frame.page();
  let onRequest = (_request: Request) => {};
  // The browser holds calls back while it waits for the next document.
  const leaving = new Promise<void>((resolve) => {
    onRequest = (request) => request.isNavigationRequest() && frameOf(request) === frame && resolve();
  });
  page.on('request', onRequest);
  try {
    await unlessFrozen(page.mouse.click(x, y, how), deadline);
    const hasMissed = callFrame(frame, deadline, 'endClick');
    return !(await Promise.race([hasMissed, leaving]));
  } catch (error) {
    // A click may take its document or its tab away. `Gone` would have it sent again.
    if (error instanceof Gone || isClosed(error)) return true;
    throw error;
  } finally {
    page.off('request', onRequest);
  }
}

/** If the whole browser has gone, settling reports that. */
const isClosed = (error: unknown) => error instanceof TaskError && error.code === 'BROWSER_ERROR';
