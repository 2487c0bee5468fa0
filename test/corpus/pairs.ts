import { expect } from 'vitest';
import { passed, type Scenario, scenarios } from '../support/scenarios.js';

type Page = Omit<Scenario, 'spec'>;

export interface Pair {
  /** One spec serves both sites, so only the site decides the verdict. */
  spec: string;
  done: Page;
  looksDone: Page;
  /** The code that the look-alike must end with, so that it cannot fail for some other reason. */
  code: string;
}

/** Gives a `test` for a task that only looks done, beside its twin that is done. */
export function pairs(options?: Parameters<typeof scenarios>[0]) {
  const scenario = scenarios(options);
  return (name: string, { spec, done, looksDone, code }: Pair) => {
    scenario(`${name}: the twin passes`, { spec, ...done }, passed);
    scenario(`${name}: does not pass`, { spec, ...looksDone }, (result) => {
      expect(result.status).not.toBe('passed');
      expect(result.error.code, result.error.message).toBe(code);
    });
  };
}
