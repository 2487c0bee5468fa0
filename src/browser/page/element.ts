import type { ElementHandle, Frame } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { messageOf, TaskError } from '../../core/errors.js';
import { PREPARED_MS } from '../../core/waits/browser.js';
import { MIN_ACTION_MS } from '../../core/waits/steps.js';
import type { PageApi, Prepared } from '../../injected/api.js';
import type { Ref } from '../../injected/refs.js';
import { asCrash, Gone, isTimeout, reasonOf, unlessGone } from './errors.js';
import { type CallResult, callFrame, unlessFrozen } from './injected-script.js';

type ElementCall = {
  [K in keyof PageApi]: Parameters<PageApi[K]> extends [Ref, ...unknown[]] ? K : never;
}[keyof PageApi];
type AfterRef<K extends ElementCall> = Parameters<PageApi[K]> extends [Ref, ...infer Rest] ? Rest : never;

export interface InputOptions {
  timeout: number;
  signal: AbortSignal;
}

/** One element of one document. Its methods throw `Gone` once it has left the page. */
export class PageElement {
  private prepared?: { results: Map<string, unknown>; until: number };

  constructor(
    readonly frame: Frame,
    readonly ref: Ref,
    /** Where to point, in an element such as a canvas that draws its own controls. */
    readonly point?: { x: number; y: number },
  ) {}

  /** Results that came with the call that found it. Each saves one call, if that is made at once. */
  keep(results: Prepared): void {
    this.prepared = { results: new Map(Object.entries(results)), until: performance.now() + PREPARED_MS };
  }

  async call<K extends ElementCall>(
    deadline: Deadline,
    name: K,
    ...args: AfterRef<K>
  ): Promise<CallResult<K>> {
    const { results, until = 0 } = this.prepared ?? {};
    const result = results?.get(name);
    results?.delete(name);
    if (result !== undefined && performance.now() < until) return result as CallResult<K>;
    return callFrame(
      this.frame,
      deadline,
      name,
      ...([this.ref, ...args] as unknown as Parameters<PageApi[K]>),
    );
  }

  sharesDocumentWith(other: PageElement): boolean {
    return this.ref.split(':')[0] === other.ref.split(':')[0];
  }

  async handle(deadline: Deadline): Promise<ElementHandle> {
    const found = this.frame.evaluateHandle((ref) => window.__taskrun?.findElement(ref), this.ref);
    const handle = (await unlessFrozen(found, deadline)).asElement();
    if (!handle) throw new Gone();
    return handle;
  }

  /** Sends real input. `Gone` means that none was sent; after any other error some may have been. */
  async input(
    verb: string,
    deadline: Deadline,
    send: (handle: ElementHandle, options: InputOptions) => Promise<unknown>,
  ): Promise<void> {
    const handle = await this.handle(deadline);
    try {
      await send(handle, { timeout: Math.max(deadline.left, MIN_ACTION_MS), signal: deadline.signal });
    } catch (error) {
      deadline.signal.throwIfAborted();
      // The click was made, and the page that it asked for is slow. That is for settling to tell.
      if (isTimeout(error) && /waiting for scheduled navigations/.test(messageOf(error))) return;
      if (reasonOf(error) === 'Element is not attached to the DOM') throw new Gone();
      throw asCrash(error) ?? (await this.explain(verb, error, deadline));
    }
  }

  private async explain(verb: string, error: unknown, deadline: Deadline): Promise<TaskError> {
    const name = (await unlessGone(this.call(deadline, 'describe'))) ?? 'the target';
    const obstacle = isTimeout(error) ? await unlessGone(this.call(deadline, 'obstacle')) : undefined;
    const why = obstacle?.why ?? (isTimeout(error) ? `it took no input within ${deadline}` : reasonOf(error));
    return new TaskError(
      obstacle?.covered ? 'TARGET_COVERED' : 'ACTION_FAILED',
      `Could not ${verb} ${name}: ${why}.`,
    );
  }
}
