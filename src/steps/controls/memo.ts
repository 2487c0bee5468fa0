import type { StepContext } from '../definition.js';

/** What a step's `act` leaves for its `confirm`. */
export class Memo<T> {
  private readonly values = new WeakMap<StepContext, T>();

  keep(context: StepContext, value: T): T {
    this.values.set(context, value);
    return value;
  }

  of(context: StepContext): T {
    const value = this.values.get(context);
    if (value === undefined) throw new Error(`${context.step.verb} was confirmed before it acted.`);
    return value;
  }
}
