// Reports a task's steps as Playwright steps. It uses the events, in which secrets are already masked.
import { AsyncResource } from 'node:async_hooks';
import { join } from 'node:path';
import type { test } from '@playwright/test';
import type { Reporter, RunEvent } from '../core/events.js';
import type { StepResult } from '../core/results.js';
import { printable } from '../report/printable.js';

export type Test = Pick<typeof test, 'step' | 'info'>;

/** Runs `work` in the async context of a step or of the test, which is how Playwright nests steps. */
type Within = <T>(work: () => T) => T;

interface OpenStep {
  id: string;
  within: Within;
  end(result: StepResult): Promise<void>;
}

const currentContext = () => AsyncResource.bind((work: () => unknown) => work()) as Within;

/** A stack would only point into taskrun. The message names the spec's line. */
export function failure(message: string): Error {
  // Playwright takes a line that starts with "at" for a stack frame, and prints that file's lines unmasked.
  const error = new Error(printable(message).replace(/^(\s+)at (?=.*:\d)/gm, '$1in '));
  error.stack = `Error: ${error.message}`;
  return error;
}

export class StepReporter implements Reporter {
  private readonly outermost = currentContext();
  private readonly open: OpenStep[] = [];
  private queue = Promise.resolve();

  constructor(
    private readonly test: Test,
    private readonly dir: string,
  ) {}

  onEvent(event: RunEvent): void {
    this.queue = this.queue.then(async () => {
      if (event.type === 'step.entered') await this.enter(event);
      if (event.type !== 'step.ended') return;
      await this.enter(event.step);
      await this.open.pop()?.end(event.step);
    });
    // `finished` reports the error.
    this.queue.catch(() => {});
  }

  finished(): Promise<void> {
    return this.queue;
  }

  private async enter({ id, name }: { id: string; name: string }): Promise<void> {
    const parent = this.open.at(-1);
    if (parent?.id === id) return;
    const { file, line, column } = this.test.info();
    let settle: (result: StepResult) => void;
    const ended = new Promise<StepResult>((resolve) => (settle = resolve));
    await new Promise<void>((opened, reject) => {
      const step = (parent?.within ?? this.outermost)(() =>
        this.test.step(
          printable(name),
          async (info) => {
            this.open.push({ id, within: currentContext(), end });
            opened();
            const { status, shot, notes, error } = await ended;
            if (shot) await info.attach(printable(name), { path: join(this.dir, shot.path) });
            info.skip(status === 'skipped', notes?.join(' '));
            if (error) throw failure([error.message, error.at].filter(Boolean).join('\n  in '));
          },
          // Given the spec's own line, the report would copy the lines around it, passwords included.
          { location: { file, line, column } },
        ),
      );
      // The task's result decides the test: the planner may recover from a step that failed.
      const done = step.catch(reject);
      function end(result: StepResult): Promise<void> {
        settle(result);
        return done;
      }
    });
  }
}
