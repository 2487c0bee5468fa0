import { PageElement } from '../browser/page/element.js';
import type { Deadline } from '../core/deadline.js';
import { messageOf } from '../core/errors.js';

/** A real click on the element, or on the label that stands in for it. It never clicks through an overlay. */
export async function clickOn(
  element: PageElement,
  deadline: Deadline,
  how: { button?: 'left' | 'right' | 'middle'; clickCount?: number } = {},
): Promise<void> {
  const { ref, position } = await element.call(deadline, 'surface');
  await new PageElement(element.frame, ref).input('click', deadline, (handle, options) =>
    // With `noWaitAfter`, Playwright would not notice that the target had moved from under the pointer.
    handle.click({ ...options, ...how, position: element.point ?? position }).catch((error) => {
      // A button may close its own tab.
      const hasClosedTab = /has been closed.*performing click action/s.test(messageOf(error));
      if (!hasClosedTab) throw error;
    }),
  );
}
