// How a task ended, as far as that tells whether it is flaky. Also runs in the browser.
import type { TaskResult } from '../core/results.js';

/** `retried`: it passed, but not at the first attempt. `flaky`: its repeats did not end alike. */
export type Outcome = 'passed' | 'retried' | 'failed' | 'error' | 'flaky';

/** A history is stored as a letter for each run. */
export const LETTERS: Record<Outcome, string> = {
  passed: 'p',
  retried: 'r',
  failed: 'f',
  error: 'e',
  flaky: 'm',
};
/** The letter for a run that did not do the task. */
export const NOT_RUN = '-';

export const OUTCOME_WORDS: Record<Outcome, string> = {
  failed: 'failed',
  error: 'ended in an error',
  flaky: 'did not always end alike',
  retried: 'passed on a retry',
  passed: 'passed',
};

const BY_LETTER = new Map(Object.entries(LETTERS).map(([outcome, letter]) => [letter, outcome as Outcome]));

export const outcomeFor = (letter: string) => BY_LETTER.get(letter);

/** Undefined for a task that was skipped or stopped, which says nothing about the site. */
export function outcomeOf({ status, error, retried }: TaskResult): Outcome | undefined {
  if (status === 'skipped' || error?.code === 'INTERRUPTED') return undefined;
  return status === 'passed' && retried?.some(({ code }) => code !== 'INTERRUPTED') ? 'retried' : status;
}

/** The outcome of two repeats together. */
export function combine(a: Outcome | undefined, b: Outcome | undefined): Outcome | undefined {
  return a && b && a !== b ? 'flaky' : (a ?? b);
}

/** As in "1 failed, 4 passed". */
export function describeOutcomes(outcomes: (Outcome | undefined)[]): string {
  return Object.entries(OUTCOME_WORDS)
    .flatMap(([outcome, words]) => {
      const { length } = outcomes.filter((each) => each === outcome);
      return length > 0 ? `${length} ${words}` : [];
    })
    .join(', ');
}
