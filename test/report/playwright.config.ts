import { defineConfig } from '@playwright/test';
import { findBrowser } from '../../src/browser/launch/executable.js';

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir: '../../test-results',
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: { launchOptions: { executablePath: await findBrowser(process.env.TASKRUN_BROWSER_PATH) } },
});
