import { retryIfGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import { TaskError } from '../../core/errors.js';
import { settle } from '../settle.js';
import type { ListReader } from './list-reader.js';
import { pairScrolled } from './pairing.js';
import type { Row } from './rows.js';

/** Scrolls a list from its start until its end brings no more. */
export async function collectByScrolling(walk: ListReader): Promise<void> {
  await rewind(walk);
  await takeView(walk);
  while (!walk.isFull) {
    await walk.beginRound();
    const hasMoved = await scroll(walk, walk.collection.view, 'on');
    if (await takeView(walk)) continue;
    await walk.loading.rest(walk.deadline);
    if ((await takeView(walk)) || hasMoved) continue;

    // A page that was busy when the end came into sight may need to see it come again.
    await walk.beginRound();
    await scroll(walk, walk.collection.view, 'back');
    await scroll(walk, await look(walk), 'on');
    await walk.loading.rest(walk.deadline);
    if (await takeView(walk)) continue;
    await settle(walk.tab, walk.deadline);
    if (!(await takeView(walk))) break;
  }
  await walk.loading.requireNoFailure(walk.deadline, !walk.isFull);
}

/** A list that loads upwards, as a chat's history does, is at its start only when that brings no more. */
async function rewind(walk: ListReader): Promise<void> {
  await walk.beginRound();
  let view = await look(walk);
  if (!(await scroll(walk, view, 'start'))) return;
  const startOf = (rows: Row[]) => JSON.stringify([rows.length, rows[0]?.values, rows[0]?.along]);
  while (!walk.isEnough(view)) {
    const before = startOf(view);
    await walk.loading.rest(walk.deadline);
    view = await look(walk);
    await walk.loading.requireNoFailure(walk.deadline, startOf(view) === before);
    if (startOf(view) === before) return;
    await walk.beginRound();
    // Where the new rows did not push the others down, the start has to come into sight again.
    if (await scroll(walk, view, 'start')) continue;
    await scroll(walk, view, 'ahead');
    await scroll(walk, await look(walk), 'start');
  }
}

/** In the order in which they lie: a pool of recycled rows keeps none in the document. */
async function look(walk: ListReader): Promise<Row[]> {
  do {
    const rows = await walk.look();
    if (rows.length > 0) return rows.sort((a, b) => Math.round(a.along - b.along) || a.across - b.across);
    await walk.loading.requireNoFailure(walk.deadline, true);
  } while (await walk.deadline.poll());
  throw new TaskError('LIST_INCOMPLETE', `No rows were drawn within ${walk.deadline} of scrolling.`);
}

async function takeView(walk: ListReader): Promise<boolean> {
  do {
    const view = await look(walk);
    const pairing = pairScrolled(walk.collection.view, view);
    if (pairing) return walk.take(view, pairing);
  } while (await walk.deadline.poll());
  await walk.loading.requireNoFailure(walk.deadline, true);
  throw new TaskError(
    'LIST_INCOMPLETE',
    'The rows after a scroll did not join those before it, so some may be missing.',
  );
}

function scroll(walk: ListReader, view: Row[], way: 'start' | 'on' | 'back' | 'ahead'): Promise<boolean> {
  let tries = 0;
  return retryIfGone(walk.deadline, async () => {
    const rows = tries++ === 0 ? view : await look(walk);
    const last = (rows.findLast(({ isPinned }) => !isPinned) ?? rows[0]) as Row;
    const { frame } = last.element;
    const refs = rows.flatMap(({ element }) => (element.frame === frame ? element.ref : []));
    walk.tab.beginAction(frame);
    // Rows that came since the last look must not be scrolled past.
    const anchor = walk.collection.view.findLast(({ isPinned }) => !isPinned) ?? last;
    return callFrame(frame, walk.deadline, 'scrollRows', refs, way === 'on' ? anchor.along : way);
  });
}
