// A list that shows that it has more rows than were read is not whole.

import { retryIfGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import { query } from '../../browser/queries/query.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { findPager, type Pager, type Progress } from '../../core/paging/pager.js';
import type { Target } from '../../core/target.js';
import { counted, quoted } from '../../core/text.js';
import { settle } from '../settle.js';

const MAX_NAMED = 8;

export interface MoreRows {
  /** Why the list is known to go on. */
  sign?: string;
  /** The name of the control that leads there. */
  next?: string;
  /** How many rows its pager counts. */
  total?: number;
}

function describe({ says, controls }: Pager): string {
  const names =
    controls.length > MAX_NAMED ? [...controls.slice(0, MAX_NAMED - 2), ...controls.slice(-2)] : controls;
  const parts = [
    says && `says ${quoted(says)}`,
    names.length > 0 && `has ${names.map((name) => quoted(name)).join(', ')}`,
  ];
  return `its pager ${parts.filter(Boolean).join(' and ') || 'leads on'}`;
}

async function drawn(tab: Tab, rows: Target, deadline: Deadline) {
  const elements = (await query(tab, rows, 'read', deadline))[0]?.elements ?? [];
  const frame = elements.at(-1)?.frame;
  return { frame, refs: elements.flatMap((each) => (each.frame === frame ? each.ref : [])) };
}

/** An infinite list loads more only when its end is in view. The page is left scrolled as it was. */
export function findRowsBelow(tab: Tab, rows: Target, deadline: Deadline): Promise<MoreRows> {
  return retryIfGone(deadline, async () => {
    const { frame, refs } = await drawn(tab, rows, deadline);
    if (!frame || !(await callFrame(frame, deadline, 'visitEnd', refs))) return {};
    await settle(tab, deadline, { scrolling: true });
    const hasGrown = (await drawn(tab, rows, deadline)).refs.length > refs.length;
    await callFrame(frame, deadline, 'leaveEnd');
    return hasGrown ? { sign: 'scrolling brings more', next: 'scroll' } : {};
  });
}

/** What the page shows of rows beyond those that `rows` matches now. */
export function findMoreRows(
  tab: Tab,
  rows: Target,
  progress: Progress,
  deadline: Deadline,
): Promise<MoreRows> {
  return retryIfGone(deadline, async () => {
    const { frame, refs } = await drawn(tab, rows, deadline);
    if (!frame) return {};
    const edges = await callFrame(frame, deadline, 'listEdges', refs);
    const { surroundings, stated = 0, imitatesScrolling } = edges;
    const pager = findPager(surroundings, progress);
    const total = pager?.total;
    if (pager?.goesOn) return { sign: describe(pager), next: pager.next, total };
    // On a last page, a grid may number its rows from that page's start.
    if (!pager && stated > progress.rows && progress.next !== 'followed')
      return { sign: `it says that it has ${counted(stated, 'row')}` };
    if (!imitatesScrolling) return { total };
    return { sign: 'the wheel brings other rows, in a box that does not really scroll', total };
  });
}

export function adviceOn({ next }: MoreRows, rows: number): string {
  const whole = next ? `Write next: ${JSON.stringify(next)}` : 'Name the control that leads on in "next"';
  return `${whole} to read it all, or max: ${rows} if a part is wanted.`;
}
