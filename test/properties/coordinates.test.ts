import { expect, test } from 'vitest';
import { inPixels, markersFor } from '../../src/model/coordinates.js';
import { fc } from './support.js';

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const scene = fc
  .record({
    width: fc.integer({ min: 320, max: 2000 }),
    height: fc.integer({ min: 320, max: 1400 }),
    across: between(0.05, 0.95),
    down: between(0.05, 0.95),
  })
  .map(({ across, down, ...size }) => ({ size, thing: { x: across * size.width, y: down * size.height } }));

const CONVENTIONS = [
  ({ x, y }) => [x, y],
  ({ x, y }, { width, height }) => [x / width, y / height],
  ({ x, y }, { width, height }) => [(100 * x) / width, (100 * y) / height],
  ({ x, y }, { width, height }) => [Math.round((1000 * x) / width), Math.round((1000 * y) / height)],
  // Resized, resized to whole patches, padded to a square, and counted from the bottom.
  ({ x, y }) => [Math.round(x * 0.6), Math.round(y * 0.6)],
  ({ x, y }, { width, height }) => [
    (x * Math.ceil(width / 28) * 28) / width,
    (y * Math.ceil(height / 28) * 28) / height,
  ],
  ({ x, y }) => [x + 30, y + 280],
  ({ x, y }, { height }) => [x, height - y],
];

test('a place is read right in every convention, with either axis first', () => {
  fc.assert(
    fc.property(
      scene,
      fc.constantFrom(...CONVENTIONS),
      fc.boolean(),
      ({ size, thing }, convention, isYFirst) => {
        const picture = markersFor(size);
        const say = (place) => {
          const [x, y] = convention(place, picture);
          return isYFirst ? { x: y, y: x } : { x, y };
        };
        const read = inPixels(say(thing), picture.dots.map(say), size);
        expect(Math.hypot(read.x - thing.x, read.y - thing.y)).toBeLessThan(4);
      },
    ),
  );
});

test('a reply that misplaces a dot, or places all alike, gives no place', () => {
  fc.assert(
    fc.property(scene, fc.nat(3), between(40, 300), ({ size, thing }, index, miss) => {
      const { dots } = markersFor(size);
      const missed = dots.map((dot, at) => (at === index ? { x: dot.x + miss, y: dot.y + miss } : dot));
      expect(inPixels(thing, missed, size)).toBeUndefined();
      expect(inPixels(thing, Array(4).fill(thing), size)).toBeUndefined();
      expect(inPixels({ x: 0.4, y: 0.6 }, dots, size)).toBeUndefined();
    }),
  );
});
