import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { TaskError } from '../core/errors.js';
import { required, text } from '../core/shape.js';
import { quoted } from '../core/text.js';
import { defineStep } from '../steps/definition.js';

/** There is one keyboard, so tasks take turns at it. */
let turn: Promise<unknown> = Promise.resolve();

async function askPerson(request: string, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const nobody = new TaskError('NEEDS_PERSON', `There is no terminal in which to wait for ${request}.`);
  if (process.stdin.readableEnded) throw nobody;
  process.stderr.write(`\nPaused: ${request}. Do it in the browser, then press Enter here.\n`);
  const lines = createInterface({ input: process.stdin, terminal: false });
  const ended = once(lines, 'close').then(() => false);
  const isAnswered = await Promise.race([once(lines, 'line', { signal }), ended]).finally(() =>
    lines.close(),
  );
  if (!isAnswered) throw nobody;
}

export const pause = defineStep({
  key: 'pause',
  example: 'pause: Solve the captcha',
  fields: { pause: required(text, 'Wait for a person to do this, in a run with `--headed`.') },
  effect: 'acts',
  hasOperation: false,
  label: (args) => `pause ${args.pause}`,
  async act(args, context) {
    const { scope, task, browser, deadline } = context;
    const filled = scope.label(args.pause);
    const request = quoted((context.secrets.areIn(filled) ? args.pause : filled).replace(/\p{Cc}/gu, ' '));
    if (!task.settings.headed && browser.owner !== 'person')
      throw new TaskError('NEEDS_PERSON', `This step needs a person: ${request}. Run it with --headed.`);
    await context.clock.pauseFor(() => {
      const mine = turn.then(async () => {
        await browser.tab.page.bringToFront();
        await askPerson(request, deadline.signal);
      });
      turn = mine.catch(() => {});
      return mine;
    });
  },
});
