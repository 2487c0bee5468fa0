import { expect, test, vi } from 'vitest';
import { Camera } from '../../src/browser/screenshots/camera.js';
import { Deadline } from '../../src/core/deadline.js';
import { Redactor } from '../../src/core/secrets/redactor.js';

test('a screenshot is not reused once another secret is known', async () => {
  const redactor = new Redactor();
  const page = { frames: () => [], screenshot: async () => Buffer.from('jpeg') };
  const camera = new Camera(page as never, redactor);
  const take = () => camera.viewport(60, new Deadline(0, new AbortController().signal), true);
  const first = take();
  expect(take()).toBe(first);
  redactor.add('a-token-learnt-late');
  expect(await take()).not.toBe(await first);
});

test('a screenshot that is refused between two documents is taken of the next one', async () => {
  const refusal = new Error('Protocol error (Page.captureScreenshot): Unable to capture screenshot');
  const screenshot = vi.fn(async () => Buffer.from('jpeg'));
  screenshot.mockRejectedValueOnce(refusal).mockRejectedValueOnce(refusal);
  const camera = new Camera({ screenshot } as never, new Redactor());
  const jpeg = await camera.viewport(60, new Deadline(0, new AbortController().signal));
  expect(String(jpeg)).toBe('jpeg');
});
