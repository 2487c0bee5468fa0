import type { PageElement } from '../../browser/page/element.js';
import { callFrame } from '../../browser/page/injected-script.js';
import type { Deadline } from '../../core/deadline.js';
import type { ListFacts } from '../../injected/reading/list.js';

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
    : { isVirtual: false, isNotice: false };
}
