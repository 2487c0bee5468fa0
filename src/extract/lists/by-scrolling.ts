import { retryIfGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import { TaskError } from '../../core/errors.js';
import { settle } from '../settle.js';
import type { ListReader, Row } from './list-reader.js';
import { pairScrolled } from './pairing.js';

/** Scrolls a list from its start until its end brings no more. */
export async function collectByScrolling(reader: ListReader): Promise<void> {
  await rewind(reader);
  await takeView(reader);
  while (!reader.isFull) {
    await reader.beginRound();
    const hasMoved = await scroll(reader, reader.collection.view, 'on');
    if (await takeView(reader)) continue;
    await reader.requests.waitForIdle(reader.deadline);
    if ((await takeView(reader)) || hasMoved) continue;

    // A page that was busy when the end came into sight may need to see it come again.
    await reader.beginRound();
    await scroll(reader, reader.collection.view, 'back');
    await scroll(reader, await look(reader), 'on');
    await reader.requests.waitForIdle(reader.deadline);
    if (await takeView(reader)) continue;
    await settle(reader.tab, reader.deadline);
    if (!(await takeView(reader))) break;
  }
  await reader.requests.requireNoFailure(reader.deadline, !reader.isFull);
}

/** A list that loads upwards, as a chat's history does, is at its start only when that brings no more. */
async function rewind(reader: ListReader): Promise<void> {
  await reader.beginRound();
  let view = await look(reader);
  if (!(await scroll(reader, view, 'start'))) return;
  const startOf = (rows: Row[]) => JSON.stringify([rows.length, rows[0]?.values, rows[0]?.along]);
  while (!reader.isEnough(view)) {
    const before = startOf(view);
    await reader.requests.waitForIdle(reader.deadline);
    view = await look(reader);
    await reader.requests.requireNoFailure(reader.deadline, startOf(view) === before);
    if (startOf(view) === before) return;
    await reader.beginRound();
    // Where the new rows did not push the others down, the start has to come into sight again.
    if (await scroll(reader, view, 'start')) continue;
    await scroll(reader, view, 'ahead');
    await scroll(reader, await look(reader), 'start');
  }
}

/** In the order in which they lie: a pool of recycled rows keeps none in the document. */
async function look(reader: ListReader): Promise<Row[]> {
  do {
    const rows = await reader.look();
    if (rows.length > 0) return rows.sort((a, b) => Math.round(a.along - b.along) || a.across - b.across);
    await reader.requests.requireNoFailure(reader.deadline, true);
  } while (await reader.deadline.poll());
  throw new TaskError('LIST_INCOMPLETE', `No rows were drawn within ${reader.deadline} of scrolling.`);
}

async function takeView(reader: ListReader): Promise<boolean> {
  do {
    const view = await look(reader);
    const pairing = pairScrolled(reader.collection.view, view);
    if (pairing) return reader.take(view, pairing);
  } while (await reader.deadline.poll());
  await reader.requests.requireNoFailure(reader.deadline, true);
  throw new TaskError(
    'LIST_INCOMPLETE',
    'The rows after a scroll did not join those before it, so some may be missing.',
  );
}

function scroll(reader: ListReader, view: Row[], way: 'start' | 'on' | 'back' | 'ahead'): Promise<boolean> {
  let tries = 0;
  return retryIfGone(reader.deadline, async () => {
    const rows = tries++ === 0 ? view : await look(reader);
    const last = (rows.findLast(({ isPinned }) => !isPinned) ?? rows[0]) as Row;
    const { frame } = last.element;
    const refs = rows.flatMap(({ element }) => (element.frame === frame ? element.ref : []));
    reader.tab.beginAction(frame);
    // Rows that came since the last look must not be scrolled past.
    const anchor = reader.collection.view.findLast(({ isPinned }) => !isPinned) ?? last;
    return callFrame(frame, reader.deadline, 'scrollRows', refs, way === 'on' ? anchor.along : way);
  });
}
