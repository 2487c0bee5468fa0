import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import { isBlank, quoted } from '../core/text.js';
import { SLIDER_MOVE_MS } from '../core/waits/steps.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { pressIn } from './keys.js';
import { notKept } from './widget.js';

/** Moves an ARIA slider to a value with the arrow keys. */
export async function slideTo(value: string, context: ControlContext): Promise<ReadBack> {
  const { element, deadline } = context;
  const wanted = isBlank(value) ? Number.NaN : Number(value);
  if (Number.isNaN(wanted))
    throw new TaskError('BAD_VALUE', `A slider takes a number, not ${quoted(value)}.`);
  const read = () => element.call(deadline, 'sliderValue');
  let at = await read();
  const way = Math.sign(wanted - at);
  while (Math.sign(wanted - at) === way && way !== 0 && deadline.left > 0) {
    await pressIn(element, way > 0 ? 'ArrowRight' : 'ArrowLeft', context);
    const [from, moving] = [at, deadline.within(SLIDER_MOVE_MS)];
    do at = await read();
    while (at === from && (await moving.poll()));
    if (at === from) break;
  }
  return async () => {
    const shown = await unlessGone(read());
    if (shown !== undefined && shown !== wanted) throw notKept('slider', value, String(shown));
  };
}
