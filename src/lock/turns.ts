/** Lets one task work a step out while the others wait to read the answer in the lock. */
export class Turns {
  private readonly ends = new Map<string, Promise<void>>();
  private readonly held = new Map<object, (() => void)[]>();

  /** The first task to ask about a step goes on at once. The others go on when that task has ended. */
  async wait(task: object, stepKey: string): Promise<void> {
    const end = this.ends.get(stepKey);
    // A task that others wait for waits for nobody, or two could wait for each other.
    if (end) return this.held.has(task) ? undefined : end;
    const held = this.held.get(task) ?? [];
    this.held.set(task, held);
    this.ends.set(stepKey, new Promise((resolve) => held.push(resolve)));
  }

  end(task: object): void {
    for (const release of this.held.get(task) ?? []) release();
    this.held.delete(task);
  }
}
