import type { Deadline } from '../../core/deadline.js';
import type { Markers } from '../../core/markers.js';
import type { Box } from '../../core/results.js';
import { unlessFrozen } from '../page/injected-script.js';
import type { Tab } from '../tabs/tab.js';
import type { Screenshot } from './screenshot.js';

/** A part of a screenshot, enlarged, with lettered dots. The work is done on a blank page, where no site can see it. */
export async function markedPicture(
  tab: Tab,
  { jpeg, width: wholeWidth }: Screenshot,
  { part, times, markers }: { part: Box; times: number; markers: Markers },
  deadline: Deadline,
): Promise<Buffer> {
  const browser = tab.page.context().browser();
  if (!browser) throw new Error('The tab has no browser.');
  const blank = await unlessFrozen(browser.newPage(), deadline);
  try {
    const drawn = blank.evaluate(
      async ({ source, wholeWidth, part: { x, y, width, height }, times, markers }) => {
        const image = Object.assign(new Image(), { src: source });
        await image.decode();
        const canvas = Object.assign(document.createElement('canvas'), {
          width: markers.width,
          height: markers.height,
        });
        const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
        pen.fillStyle = 'black';
        pen.fillRect(0, 0, canvas.width, canvas.height);
        const ratio = image.width / wholeWidth;
        pen.drawImage(
          image,
          x * ratio,
          y * ratio,
          width * ratio,
          height * ratio,
          0,
          0,
          width * times,
          height * times,
        );
        Object.assign(pen, { font: 'bold 22px sans-serif', textAlign: 'center', textBaseline: 'middle' });
        for (const dot of markers.dots) {
          pen.fillStyle = 'yellow';
          pen.beginPath();
          pen.arc(dot.x, dot.y, 15, 0, 2 * Math.PI);
          pen.fill();
          pen.fillStyle = 'black';
          pen.fillText(dot.letter, dot.x, dot.y + 1);
        }
        return canvas.toDataURL('image/jpeg', 0.9);
      },
      { source: `data:image/jpeg;base64,${jpeg.toString('base64')}`, wholeWidth, part, times, markers },
    );
    return Buffer.from((await unlessFrozen(drawn, deadline)).split(',')[1] ?? '', 'base64');
  } finally {
    await blank.close();
  }
}
