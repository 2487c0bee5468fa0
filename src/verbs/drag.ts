import type { Mouse } from 'playwright';
import type { PageElement } from '../browser/page/element.js';
import { Gone, unlessGone } from '../browser/page/errors.js';
import { unlessFrozen } from '../browser/page/injected-script.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Box } from '../core/results.js';
import { required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { renderTarget } from '../core/values/render.js';
import { DRAG_SETTLE_MS } from '../core/waits/steps.js';
import { fallbackNote } from '../locate/find-element.js';
import { Locator } from '../locate/locator.js';
import type { ElementContext, StepContext } from '../steps/context.js';
import { defineStep } from '../steps/definition.js';

/** Further than any page's threshold between a click and a drag. */
const DRAG_START_PX = 12;

async function boxOf(element: PageElement, deadline: Deadline): Promise<Box> {
  const box = await unlessFrozen((await element.handle(deadline)).boundingBox(), deadline);
  if (!box) throw new Gone();
  return box;
}

const centreOf = ({ x, y, width, height }: Box) => ({ x: x + width / 2, y: y + height / 2 });

function placesOf(elements: (PageElement | undefined)[], deadline: Deadline) {
  return Promise.all(elements.map((each) => each && unlessGone(each.call(deadline, 'placement'))));
}

/** Pages follow a drag frame by frame, and miss a pointer that jumps. */
async function moveMouse(
  mouse: Mouse,
  { x, y }: { x: number; y: number },
  { element, deadline }: ElementContext,
) {
  await unlessFrozen(mouse.move(x, y, { steps: 6 }), deadline);
  const nextFrame = element.frame.evaluate(() => new Promise(requestAnimationFrame));
  await unlessGone(unlessFrozen(nextFrame, deadline));
}

async function dragTo(destination: Locator, from: Box, to: Box, context: ElementContext): Promise<void> {
  const { browser, deadline } = context;
  const { mouse } = browser.tab.page;
  const [start, end] = [centreOf(from), centreOf(to)];
  const distance = Math.hypot(end.x - start.x, end.y - start.y) || 1;
  const way = { x: (end.x - start.x) / distance, y: (end.y - start.y) / distance };
  await moveMouse(mouse, { x: start.x + way.x * DRAG_START_PX, y: start.y + way.y * DRAG_START_PX }, context);

  const element = await destination.now(deadline);
  if (!element) throw new Gone();
  await element.call(deadline, 'reveal');
  const box = await boxOf(element, deadline);
  // A list gives an item another's place once the pointer has passed that one's middle.
  const past =
    Math.abs(box.height - from.height) < from.height / 2 && from.width > 2 * DRAG_START_PX ? 0.2 : 0;
  const { x, y } = centreOf(box);
  const isAcross = Math.abs(end.y - start.y) < box.height / 2;
  const point = isAcross ? { x: x + way.x * box.width * past, y } : { x, y: y + way.y * box.height * past };
  await moveMouse(mouse, point, context);
  // A list that is still sliding its items aside takes no notice of the pointer.
  await browser.tab.settler.afterAction(deadline.within(DRAG_SETTLE_MS));
  await moveMouse(mouse, point, context);
}

export const drag = defineStep({
  key: 'drag',
  example: '{ drag: Write the report, to: "#done" }',
  fields: {
    drag: required(target, 'Drag a target with the mouse, and check that something moved.'),
    to: required(target, 'The target to drop it on.'),
  },
  effect: 'submits',
  label: (args) => `drag ${describeTarget(args.drag)} to ${describeTarget(args.to)}`,
  target: (args) => ({ target: args.drag, intent: 'hover' }),
  async act(args, context) {
    const { element, browser, scope, deadline } = context;
    const dropTarget = renderTarget(args.to, scope);
    const destination = new Locator({ tab: browser.tab, target: dropTarget, intent: 'hover' });
    const found = await destination.resolve(deadline);
    const note = fallbackNote(args.to, found);
    if (note) context.noteFallback(note);
    const places = await placesOf([element, found.elements[0]], deadline);

    await element.input('drag', deadline, (handle, options) => handle.hover(options));
    const [from, to] = [await boxOf(element, deadline), await boxOf(found.elements[0], deadline)];
    const { mouse, keyboard } = browser.tab.page;
    await unlessFrozen(mouse.down(), deadline);
    try {
      await dragTo(destination, from, to, context);
    } catch (error) {
      // Escape puts the item back, where letting go would drop it wherever it happens to be.
      await unlessFrozen(keyboard.press('Escape'), deadline);
      throw error instanceof Gone
        ? new TaskError('ACTION_FAILED', `${describeTarget(args.to)} left the page during the drag.`)
        : error;
    } finally {
      await unlessGone(unlessFrozen(mouse.up(), deadline));
    }
    return () => requireMoved(destination, places, context);
  },
});

async function requireMoved(destination: Locator, places: (string | undefined)[], context: StepContext) {
  const { deadline, step } = context;
  do {
    const now = await placesOf([await context.elementNow(), await destination.now(deadline)], deadline);
    if (step.expect || now.some((place, index) => place !== places[index])) return;
  } while (await deadline.poll());
  throw new TaskError(
    'ACTION_FAILED',
    'The drag changed nothing: the item is where it was, and so is its destination. Drag it by its handle if it has one; if the result shows elsewhere, add "expect".',
    { expected: 'a move', actual: 'no change' },
  );
}
