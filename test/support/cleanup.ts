import { afterAll } from 'vitest';

const cleanups: (() => unknown)[] = [];

afterAll(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Runs after the current test file, newest first. */
export function afterFile(cleanup: () => unknown) {
  cleanups.push(cleanup);
}
