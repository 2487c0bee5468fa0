import type { PNG } from 'pngjs';
import { messageOf, TaskError } from '../../core/errors.js';

const MOST_PIXELS = 25_000_000;
const PNG_START = '\x89PNG\r\n\x1a\n';

export interface Size {
  width: number;
  height: number;
}

export interface Comparison {
  expected: Size;
  actual: Size;
  isSameSize: boolean;
  /** How many pixels differ, and their share from 0 to 1. */
  pixels: number;
  share: number;
  difference(): Buffer;
}

export function refuseTooLarge({ width, height }: Size, what: string): void {
  if (width * height > MOST_PIXELS)
    throw new TaskError(
      'CHECK_ERROR',
      `${what} is ${Math.round(width)}x${Math.round(height)} pixels, over the limit of 25 million. Compare a smaller part with "in".`,
    );
}

function decode(library: typeof PNG, png: Buffer, what: string): PNG {
  const broken = (why: string) =>
    new TaskError(
      'CHECK_ERROR',
      `${what} is not a whole PNG image: ${why}. Restore it, or write it again with --update-snapshots.`,
    );
  if (png.toString('latin1', 0, 24).startsWith('version https://git-lfs'))
    throw broken('it is a Git LFS pointer');
  if (png.length < 24 || png.toString('latin1', 0, 8) !== PNG_START) throw broken('it does not start as one');
  // From the header, because a small file may unpack to gigabytes.
  refuseTooLarge({ width: png.readUInt32BE(16), height: png.readUInt32BE(20) }, what);
  try {
    return library.sync.read(png);
  } catch (error) {
    throw broken(messageOf(error));
  }
}

/** Images of different sizes are compared where they overlap. `what` names the expected one in errors. */
export async function compare(expectedPng: Buffer, actualPng: Buffer, what: string): Promise<Comparison> {
  const [{ PNG }, { default: pixelmatch }] = await Promise.all([import('pngjs'), import('pixelmatch')]);
  const [expected, actual] = [decode(PNG, expectedPng, what), decode(PNG, actualPng, 'The screenshot')];
  const [width, height] = [Math.min(expected.width, actual.width), Math.min(expected.height, actual.height)];
  const overlapOf = (image: PNG) => {
    const part = new PNG({ width, height });
    PNG.bitblt(image, part, 0, 0, width, height, 0, 0);
    return part.data;
  };
  const difference = new PNG({ width, height });
  const pixels = pixelmatch(overlapOf(expected), overlapOf(actual), difference.data, width, height);
  return {
    expected,
    actual,
    isSameSize: expected.width === actual.width && expected.height === actual.height,
    pixels,
    share: pixels / (width * height),
    difference: () => PNG.sync.write(difference),
  };
}
