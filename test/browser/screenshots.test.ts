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

scenario(
  'each screenshot shows its own step, though the next step has begun',
  {
    page: `<input aria-label="Mode"><br>${NOISE}<script>document.querySelector('input').oninput = ({ target }) =>
      target.value === 'on' ? document.querySelector('button').onclick() : c.getContext('2d').reset()</script>`,
    spec: `steps: [${['on', 'off', 'on', 'off'].map((mode) => `{ fill: Mode, with: "${mode}" }`)}]\naccept: { see: Shuffle }`,
  },
  ({ steps }, _site, { dir }) => {
    const isNoise = steps.map(({ shot }) => statSync(join(dir, shot.path)).size > 100_000);
    expect(isNoise).toEqual([false, true, false, true, false, false]);
  },
);

scenario(
  'what WebGL draws is on the screenshot',
  {
    page: `<canvas id="c" width="1200" height="650"></canvas>Drawn<script>
      const gl = c.getContext('webgl');
      gl.enable(gl.SCISSOR_TEST);
      for (let cell = 0; cell < 7800; cell++) {
        gl.scissor((cell % 120) * 10, Math.floor(cell / 120) * 10, 10, 10);
        gl.clearColor(Math.random(), Math.random(), Math.random(), 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
      }</script>`,
    spec: 'accept: { see: Drawn }',
  },
  ({ steps }, _site, { dir }) =>
    expect(statSync(join(dir, steps[0].shot.path)).size).toBeGreaterThan(100_000),
);
