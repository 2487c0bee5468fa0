// Models give places in pixels, in fractions, from 0 to 1000, in a resized picture or with y first, and do not say
// which. So a picture gets dots at known places, and where a reply puts those shows how to read the rest of it.
import type { Markers } from '../core/markers.js';

export interface Place {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** In pixels. The dots stand beside the screenshot, so that they hide nothing. */
const MARGIN = 40;
/** How far a reply may miss a dot. A model that is further off could miss a small control too. */
const TOLERANCE = 10;

/** The places are uneven, so that no reading but the right one fits them, and no guess does. */
export function markersFor({ width, height }: Size): Markers {
  const [right, bottom] = [width + MARGIN / 2, height + MARGIN / 2];
  return {
    width: width + MARGIN,
    height: height + MARGIN,
    dots: [
      { letter: 'A', x: right, y: Math.round(0.07 * height) },
      { letter: 'B', x: right, y: Math.round(0.63 * height) },
      { letter: 'C', x: Math.round(0.06 * width), y: bottom },
      { letter: 'D', x: Math.round(0.41 * width), y: bottom },
    ],
  };
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The straight line from what was said to what is true, if one fits. */
function lineThrough(said: number[], real: number[]): ((value: number) => number) | undefined {
  const [from, to] = [mean(said), mean(real)];
  const slope =
    mean(said.map((value, index) => (value - from) * ((real[index] ?? 0) - to))) /
    mean(said.map((value) => (value - from) ** 2));
  const line = (value: number) => to + slope * (value - from);
  return said.every((value, index) => Math.abs(line(value) - (real[index] ?? 0)) <= TOLERANCE)
    ? line
    : undefined;
}

/** A place in the screenshot's pixels, from a reply that also placed the dots. Undefined if the reply does not add up. */
export function inPixels(place: Place, saidDots: Place[], size: Size): Place | undefined {
  const { dots } = markersFor(size);
  const isFraction = ({ x, y }: Place) => x <= 1 && y <= 1;
  if (isFraction(place) !== saidDots.every(isFraction)) return undefined;
  for (const [across, down] of [
    ['x', 'y'],
    ['y', 'x'],
  ] as const) {
    const toX = lineThrough(
      saidDots.map((dot) => dot[across]),
      dots.map(({ x }) => x),
    );
    const toY = lineThrough(
      saidDots.map((dot) => dot[down]),
      dots.map(({ y }) => y),
    );
    if (!toX || !toY) continue;
    const [x, y] = [Math.round(toX(place[across])), Math.round(toY(place[down]))];
    return x >= 0 && x < size.width && y >= 0 && y < size.height ? { x, y } : undefined;
  }
  return undefined;
}
