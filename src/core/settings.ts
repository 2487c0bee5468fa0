import type { Shard } from './batch.js';
import type { JsonObject } from './json.js';

export interface ModelSettings {
  name: string;
  /** For questions that carry an image. Defaults to `name`. */
  visionName?: string;
  baseUrl?: string;
  apiKey?: string;
  maxTokens?: number;
  /** How many tokens the model can read at once. Longer evidence is judged in parts. */
  contextTokens?: number;
  /** For one request with its whole body, in milliseconds. */
  timeout?: number;
  extraBody?: JsonObject;
  /** Per million tokens. */
  prices?: { input: number; output: number };
}

export interface ServerSettings {
  command: string;
  url: string;
  /** The config's folder. */
  cwd: string;
  /** How long it may take to answer, in milliseconds. */
  timeout: number;
}

export const BROWSER_NAMES = ['chromium', 'chrome', 'msedge', 'firefox', 'webkit'] as const;
export type BrowserName = (typeof BROWSER_NAMES)[number];

export const SEARCH_PROVIDERS = ['searxng', 'tavily', 'brave'] as const;

export interface SearchSettings {
  provider: (typeof SEARCH_PROVIDERS)[number];
  url?: string;
  apiKey?: string;
}

export const SCREENSHOT_MODES = ['auto', 'all', 'failures', 'off'] as const;
export const VERIFY_MODES = ['new', 'all', 'written'] as const;

/** What holds for a whole run, after flags, environment, profile and config are merged. */
export interface Settings {
  /** Absolute; so is `junit`, a second place for the JUnit file. */
  out: string;
  junit?: string;
  workers: number;
  bail: boolean;
  resume?: boolean;
  rerunFailed?: boolean;
  fresh?: boolean;
  /** How many times each task is done. Undefined for once. */
  repeatEach?: number;
  shard?: Shard;
  /** The address of the Redis whose workers run the tasks. */
  queue?: string;
  headed: boolean;
  frozen: boolean;
  screenshots: (typeof SCREENSHOT_MODES)[number];
  verify: (typeof VERIFY_MODES)[number];
  browserPath?: string;
  /** In place of each spec's own. */
  browser?: BrowserName;
  /** The address of a running Chrome to work in. */
  cdp?: string;
  trace: boolean;
  /** Absolute. Logins and traces hold credentials, so they live here and not with the reports. */
  privateDir: string;
  /** Present only when a model is named. */
  model?: ModelSettings;
  search?: SearchSettings;
  server?: ServerSettings;
  /** The names under the config's `secrets`. */
  secrets?: string[];
  /** The process's environment over `.env`. Secrets are read from it. */
  env: Record<string, string | undefined>;
}
