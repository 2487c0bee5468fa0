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
  /** Part of that error's message. */
  message?: string | RegExp;
  /** A step's time on the look-alike, which fails only when that is up. The twin keeps the default. */
  patience?: string;
}

/** Gives a `test` for a task that only looks done, beside its twin that is done. */
export function pairs(options?: Parameters<typeof scenarios>[0] & { patience?: string }) {
  const scenario = scenarios(options);
  return (
    name: string,
    { spec, done, looksDone, code, message = '', patience = options?.patience }: Pair,
  ) => {
    const indent = /^\n?( *)/.exec(spec)[1];
    const hurried = patience ? `${spec.trimEnd()}\n${indent}limits: { step: ${patience} }` : spec;
    scenario(`${name}: the twin passes`, { spec, ...done }, passed);
    scenario(`${name}: does not pass`, { spec: hurried, ...looksDone }, (result) => {
      expect(result.status).not.toBe('passed');
      expect(result.error.code, result.error.message).toBe(code);
      expect(result.error.message).toMatch(message);
    });
  };
}
