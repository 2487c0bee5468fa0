import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Most tests wait on a browser, so more files than cores run at once.
  test: { include: ['test/**/*.test.ts'], maxWorkers: 3, testTimeout: 120_000, hookTimeout: 240_000 },
});
