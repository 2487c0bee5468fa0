/** A timer that can be paused. */
export class Countdown {
  private timer?: NodeJS.Timeout;
  private since = 0;
  private isCancelled = false;

  constructor(
    private left: number,
    private readonly onEnd: () => void,
  ) {
    this.run();
  }

  async stoppedFor(work: () => Promise<void>): Promise<void> {
    clearTimeout(this.timer);
    this.left -= performance.now() - this.since;
    await work().finally(() => this.run());
  }

  cancel(): void {
    this.isCancelled = true;
    clearTimeout(this.timer);
  }

  private run(): void {
    this.since = performance.now();
    if (!this.isCancelled) this.timer = setTimeout(this.onEnd, Math.max(0, this.left));
  }
}
