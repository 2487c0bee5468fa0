import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { SERVICE_WORKER_SEND_MS } from '../../core/waits/settling.js';
import { unlessGone } from '../page/errors.js';
import { callFrame, unlessFrozen } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';

/**
 * Has a tab send now what its inputs have put behind timers. `writesEnded` waits for the writes that are open,
 * so that no timer runs while one is: it might be that write's own time limit.
 */
export async function sendDelayedWrites(
  tab: Tab,
  deadline: Deadline,
  writesEnded: () => Promise<void>,
): Promise<void> {
  const { page, requests } = tab;
  await writesEnded();
  const [startedAt, inputAt, { document }] = [Date.now(), requests.firstInputAt, requests];
  if (inputAt === undefined || page.isClosed() || tab.navigation.pending) return;
  const frames = page.frames().filter((frame) => requests.isPartOfPage(frame));
  if (await unlessGone(tab.call(deadline, 'isNoticeHovered')))
    await unlessFrozen(page.mouse.move(0, 0), deadline);
  const countSent = () => requests.log.entries.filter(({ method }) => method !== 'GET').length;
  for (const frame of frames) {
    let frameDeadline = deadline.renewed();
    for (let sent = countSent(); requests.document === document && !frame.isDetached(); ) {
      const state = await unlessGone(callFrame(frame, frameDeadline, 'fastForward', startedAt, inputAt));
      if (state === 'ran' && page.context().serviceWorkers().length > 0)
        await deadline.sleep(SERVICE_WORKER_SEND_MS);
      // Writes have time of their own.
      const { left } = frameDeadline;
      await writesEnded();
      frameDeadline = new Deadline(left, deadline.signal);
      // The response to what was sent may have set the next timer.
      if (state !== 'busy' && sent === countSent()) break;
      sent = countSent();
      if (await frameDeadline.poll()) continue;
      // Only a poll keeps the log growing once every timer has run.
      if (state !== 'busy') break;
      throw new TaskError(
        'NOT_SETTLED',
        `The page was still running its delayed work after ${deadline}, so a write may not have been sent. Raise the timeout.`,
      );
    }
  }
}
