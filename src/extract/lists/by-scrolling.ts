import { TaskError } from '../../core/errors.js';
import { settle } from '../settle.js';
import type { Row } from './drawn-rows.js';
import type { ListReader } from './list-reader.js';
import { pairScrolled } from './pairing.js';
import { Scroller } from './scroller.js';

/** Scrolls a list from its start until its end brings no more. */
export async function collectByScrolling(reader: ListReader): Promise<void> {
  const scroller = new Scroller(reader);
  await takeView(scroller, await rewind(scroller));
  await scroller.learnKind();
  while (!reader.isFull) {
    await reader.beginRound();
    const { hasMoved, view } = await scroller.advance();
    if (await takeView(scroller, view)) continue;
    // A page may hear that its end is in sight only just after that look. Another is quicker than the wait.
    if (hasMoved && (await takeView(scroller))) continue;
    await reader.requests.waitForIdle(reader.deadline, { seenOnly: await scroller.endsAsStated() });
    if ((await takeView(scroller)) || (hasMoved && !(await scroller.isAtEnd()))) continue;

    // A page that was busy when the end came into sight may need to see it come again.
    await reader.beginRound();
    await scroller.scroll(reader.collection.view, 'back');
    await scroller.scroll(await scroller.look(), 'on');
    await reader.requests.waitForIdle(reader.deadline, { seenOnly: scroller.hasFixedLength });
    if (await takeView(scroller)) continue;
    await settle(reader.tab, reader.deadline);
    if (!(await takeView(scroller, await scroller.look({ isWhole: true })))) break;
  }
  if (reader.hasKeptRows) await takeView(scroller, await scroller.look({ isWhole: true }));
  await reader.requests.requireNoFailure(reader.deadline, !reader.isFull);
}

/** Gives the rows at the start. A list that loads upwards, as a chat's history does, is there only when that brings no more. */
async function rewind(scroller: Scroller): Promise<Row[] | undefined> {
  const { reader } = scroller;
  await reader.beginRound();
  let view = await scroller.look();
  if (!(await scroller.scroll(view, 'start')).hasMoved) return view;
  const startOf = (rows: Row[]) => JSON.stringify([rows.length, rows[0]?.values, rows[0]?.along]);
  while (!reader.isEnough(view)) {
    const before = startOf(view);
    await reader.requests.waitForIdle(reader.deadline);
    view = await scroller.look();
    await reader.requests.requireNoFailure(reader.deadline, startOf(view) === before);
    if (startOf(view) === before) return view;
    await reader.beginRound();
    // Where the new rows did not push the others down, the start has to come into sight again.
    if ((await scroller.scroll(view, 'start')).hasMoved) continue;
    await scroller.scroll(view, 'ahead');
    await scroller.scroll(await scroller.look(), 'start');
  }
  return undefined;
}

/** `seen`: the rows of a look that was just taken. */
async function takeView(scroller: Scroller, seen?: Row[]): Promise<boolean> {
  const { reader } = scroller;
  for (let view = seen ?? (await scroller.look()); ; view = await scroller.look({ isWhole: true })) {
    const pairing = pairScrolled(reader.collection.view, view);
    if (pairing) return reader.take(view, pairing);
    if (!(await reader.deadline.poll())) break;
  }
  await reader.requests.requireNoFailure(reader.deadline, true);
  throw new TaskError(
    'LIST_INCOMPLETE',
    'The rows after a scroll did not join those before it, so some may be missing.',
  );
}
