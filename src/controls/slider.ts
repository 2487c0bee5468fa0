// Moves a slider with the keys, to a number or to the words that it shows.
import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import { isBlank, quoted } from '../core/text.js';
import { numberReadings } from '../core/values/number.js';
import { showsTyped } from '../core/values/typed-value.js';
import { SLIDER_MOVE_MS } from '../core/waits/steps.js';
import type { SliderState } from '../injected/widgets/slider.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { pressIn } from './text.js';
import { notKept } from './widget.js';

/** A page key usually moves ten steps. */
const FAR_STEPS = 15;

const isSame = (a: number, b: number) => Math.abs(a - b) < 1e-9;

/** What the text's number may mean, if it has just one. */
function amountsIn(text: string): number[] {
  const [only, ...more] = text.matchAll(/([-−]?)(\d+(?:[.,]\d+)*)/g);
  const [, sign, digits] = only ?? [];
  return digits && more.length === 0 ? numberReadings(digits).map((amount) => (sign ? -amount : amount)) : [];
}

/** Its value is only a place in a list, if it shows some other number: 0, 1, 2 for 10, 50, 100. */
function showsOtherNumber({ text, value }: SliderState): boolean {
  const forms = text.includes('%') ? [value, value * 100] : [value];
  const shown = amountsIn(text);
  return shown.length > 0 && !shown.some((each) => forms.some((form) => isSame(each, form)));
}

const shows = ({ text }: SliderState, wanted: string) =>
  showsTyped(text, wanted) || (!isBlank(wanted) && amountsIn(text).includes(Number(wanted)));

class Slider {
  constructor(
    public at: SliderState,
    private readonly context: ControlContext,
  ) {}

  /** How far the key moved it. */
  private async press(key: string): Promise<number> {
    const { element, deadline } = this.context;
    const from = this.at.value;
    await pressIn(element, key, this.context);
    const moving = deadline.within(SLIDER_MOVE_MS);
    do this.at = await element.call(deadline, 'sliderState');
    while (this.at.value === from && (await moving.poll()));
    return this.at.value - from;
  }

  async toNumber(wanted: number): Promise<void> {
    const { element, deadline } = this.context;
    const left = () => (isSame(wanted, this.at.value) ? 0 : wanted - this.at.value);
    await element.call(deadline, 'slideNear', wanted);
    this.at = await element.call(deadline, 'sliderState');
    if (left() === 0) return;

    let [up, down] = ['ArrowRight', 'ArrowLeft'];
    const way = Math.sign(left());
    let step = await this.press(way > 0 ? up : down);
    // From right to left, or from top to bottom, the keys work the other way round.
    if (step * way <= 0) {
      [up, down] = [down, up];
      step = await this.press(way > 0 ? up : down);
    }
    while (step !== 0 && Math.abs(left() / step) > FAR_STEPS && left() * way > 0 && deadline.left > 0) {
      if ((await this.press(way > 0 ? 'PageUp' : 'PageDown')) * way <= 0) break;
    }
    const rest = Math.sign(left());
    while (step !== 0 && left() * rest > 0 && deadline.left > 0)
      step = await this.press(rest > 0 ? up : down);
  }

  async toText(wanted: string): Promise<void> {
    const isSought = () => !shows(this.at, wanted) && this.context.deadline.left > 0;
    for (const key of ['ArrowRight', 'ArrowLeft']) while (isSought() && (await this.press(key)) !== 0);
  }
}

export async function slideTo(value: string, context: ControlContext): Promise<ReadBack> {
  const { element, deadline } = context;
  const slider = new Slider(await element.call(deadline, 'sliderState'), context);
  const { min, max, text } = slider.at;
  const wanted = isBlank(value) ? Number.NaN : Number(value);
  const isByText = text !== '' && (Number.isNaN(wanted) || showsOtherNumber(slider.at));
  if (!isByText && Number.isNaN(wanted))
    throw new TaskError('BAD_VALUE', `A slider takes a number, not ${quoted(value)}.`);
  if (!isByText && (wanted < min || wanted > max))
    throw new TaskError(
      'BAD_VALUE',
      `The slider goes ${wanted < min ? `down to ${min}` : `up to ${max}`}, not to ${value}.`,
    );
  await (isByText ? slider.toText(value) : slider.toNumber(wanted));

  return async () => {
    const now = await context.elementNow();
    const at = now && (await unlessGone(now.call(deadline, 'sliderState')));
    if (!at) return;
    const isKept = isByText ? shows(at, value) : isSame(at.value, wanted) && !showsOtherNumber(at);
    if (!isKept) throw notKept('slider', value, at.text || String(at.value));
  };
}
