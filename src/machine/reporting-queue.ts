/**
 * Takes screenshots and sends events, in order, while the next step goes on. That step may only look for its target
 * until `done` has resolved, so that each screenshot shows its own step.
 */
export class ReportingQueue {
  private last: Promise<void> = Promise.resolve();

  add(work: () => void | Promise<void>): void {
    this.last = this.last.then(work);
    // `done` passes the error on.
    this.last.catch(() => {});
  }

  done(): Promise<void> {
    return this.last;
  }
}
