import type { Deadline } from '../../core/deadline.js';
import type { Box } from '../../core/results.js';
import { unlessFrozen } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';

/** A part of a screenshot, enlarged. The work is done on a blank page, where no site can see it. */
export async function magnify(
  tab: Tab,
  jpeg: Buffer,
  part: Box,
  times: number,
  deadline: Deadline,
): Promise<Buffer> {
  const browser = tab.page.context().browser();
  if (!browser) throw new Error('The tab has no browser.');
  const blank = await unlessFrozen(browser.newPage(), deadline);
  try {
    const drawn = blank.evaluate(
      async ({ source, x, y, width, height, scale }) => {
        const image = Object.assign(new Image(), { src: source });
        await image.decode();
        const canvas = Object.assign(document.createElement('canvas'), {
          width: width * scale,
          height: height * scale,
        });
        canvas.getContext('2d')?.drawImage(image, x, y, width, height, 0, 0, canvas.width, canvas.height);
        return canvas.toDataURL('image/jpeg', 0.9);
      },
      { source: `data:image/jpeg;base64,${jpeg.toString('base64')}`, ...part, scale: times },
    );
    return Buffer.from((await unlessFrozen(drawn, deadline)).split(',')[1] ?? '', 'base64');
  } finally {
    await blank.close();
  }
}
