import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scenarios } from '../support/scenarios.js';

const scenario = scenarios({ args: ['--screenshots', 'auto'] });

const NOISE = `<canvas id="c" width="1200" height="650"></canvas><button>Shuffle</button>
  <script>document.querySelector('button').onclick = () => {
    const pen = c.getContext('2d'), image = pen.createImageData(1200, 650);
    image.data.forEach((_, index) => (image.data[index] = index % 4 === 3 ? 255 : Math.random() * 256));
    pen.putImageData(image, 0, 0);
  }</script>`;

scenario(
  'a heavy task saves its passed steps coarse, and its failure sharp',
  {
    page: NOISE,
    spec: `steps: [${Array(9).fill('{ click: Shuffle }')}, { expect: { see: Done }, timeout: 100ms }]`,
  },
  ({ steps }, _site, { dir }) => {
    const sizes = steps.map(({ shot }) => shot && statSync(join(dir, shot.path)).size);
    const [early, late, failure] = [sizes[2], sizes[9], sizes[10]];
    expect(late).toBeLessThan(early / 2);
    expect(failure).toBeGreaterThan(late * 2);
  },
);
