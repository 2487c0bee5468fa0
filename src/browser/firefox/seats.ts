import type { BrowserContext } from 'playwright';

/**
 * An ordinary Firefox has one active window, and pages in the others get no focus, blur or change events. So users
 * who work at the same time each need a Firefox of their own. These are numbered, and kept for later users.
 */
export class Seats {
  private readonly taken = new Set<number>();

  get firstFree(): number {
    let seat = 0;
    while (this.taken.has(seat)) seat++;
    return seat;
  }

  /** Holds a seat until its user's context has closed, or has failed to open. */
  hold(seat: number, opening: Promise<{ context: BrowserContext }>): void {
    const leave = () => this.taken.delete(seat);
    this.taken.add(seat);
    opening.then(({ context }) => context.once('close', leave), leave);
  }
}
