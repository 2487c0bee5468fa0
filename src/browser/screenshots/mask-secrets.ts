import type { Frame, Page } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import type { Hit, Piece } from '../../injected/screenshot-mask.js';
import { unlessGone } from '../page/errors.js';
import { callFrame } from '../page/injected-script.js';

const MOST_TRIES = 3;

/** Takes a screenshot with every secret masked. Retries if a secret appeared or moved meanwhile. */
export async function withSecretsMasked(
  page: Page,
  redactor: Redactor,
  deadline: Deadline,
  capture: () => Promise<Buffer>,
): Promise<Buffer> {
  if (redactor.isEmpty) return capture();
  // A frame that has not begun to load has no document to answer.
  const frames = () => page.frames().filter((frame) => frame.url() !== '');
  const hitsIn = async (frame: Frame) => findHits(await callFrame(frame, deadline, 'shownPieces'), redactor);
  const masked = new Set<Frame>();
  const mask = async (frame: Frame) => {
    const hits = await hitsIn(frame);
    if (hits.length === 0) return;
    masked.add(frame);
    await callFrame(frame, deadline, 'maskSecrets', hits);
  };
  const unmask = async (frame: Frame) => {
    const hits = await hitsIn(frame);
    if (!masked.delete(frame)) return hits.length === 0;
    return callFrame(frame, deadline, 'unmaskSecrets', hits);
  };

  try {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      await Promise.all(frames().map((frame) => unlessGone(mask(frame))));
      const screenshot = await capture();
      const wereMasked = await Promise.all(frames().map((frame) => unlessGone(unmask(frame))));
      if (wereMasked.every(Boolean)) return screenshot;
    }
  } finally {
    await Promise.allSettled([...masked].map((frame) => callFrame(frame, deadline, 'unmaskSecrets', [])));
  }
  throw new TaskError('NOT_SETTLED', 'No screenshot was taken: the page kept redrawing a secret.');
}

function findHits(pieces: Piece[], redactor: Redactor): Hit[] {
  // Side by side, pieces show a secret that markup has split. Apart, they show one that is a word of its own.
  const together = pieces.map(({ text }) => text);
  const apart = pieces.map(({ text, isField }) => (isField ? `${text}…\n` : `${text}\n`));
  return [together, apart].flatMap((texts) => {
    const spans = redactor.spans(texts.join(''));
    let end = 0;
    return texts.flatMap((text, piece) => {
      const start = end;
      end += text.length;
      const length = together[piece]?.length ?? 0;
      return spans
        .filter(([from, to]) => from < start + length && to > start)
        .map(([from, to]): Hit => [piece, Math.max(from - start, 0), Math.min(to - start, length)]);
    });
  });
}
