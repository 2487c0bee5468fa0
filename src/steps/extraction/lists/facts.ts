import type { PageElement } from '../../../browser/element.js';
import type { ListFacts } from '../../../browser/page/reading/list.js';
import { callFrame } from '../../../browser/runtime.js';
import type { Deadline } from '../../../core/deadline.js';

/** With `asTable`, the one element is the table. */
export async function factsAbout(
  elements: PageElement[],
  deadline: Deadline,
  asTable = false,
): Promise<ListFacts> {
  const frame = elements[0]?.frame;
  const refs = elements.flatMap((each) => (each.frame === frame ? each.ref : []));
  return frame
    ? callFrame(frame, deadline, 'listFacts', refs, asTable)
    : { isWindowed: false, isNotice: false };
}
