import { raced } from '../../core/deadline.js';
import { WINDOW_TURN_MS } from '../../core/waits/browser.js';
import type { Command } from './protocol.js';

const OPENS_OR_CLOSES = /^(browsingContext\.(create|close)|browser\.removeUserContext)$/;

/** Firefox fails to open a window while another is opening or closing, so those commands go one at a time. */
export class WindowQueue {
  private turn: Promise<unknown> = Promise.resolve();
  private readonly waiting = new Map<number, () => void>();

  constructor(private readonly transmit: (command: Command) => void) {}

  send(command: Command): void {
    if (!OPENS_OR_CLOSES.test(command.method)) {
      this.transmit(command);
      return;
    }
    const run = () => {
      const replied = new Promise<void>((resolve) => this.waiting.set(command.id, resolve));
      this.transmit(command);
      return raced(replied, WINDOW_TURN_MS);
    };
    // The browser may have closed meanwhile, and Playwright then fails the command itself.
    this.turn = this.turn.then(run).catch(() => {});
  }

  onReply(id: number): void {
    this.waiting.get(id)?.();
    this.waiting.delete(id);
  }
}
