import type { Settings } from '../core/settings.js';

/** The same as the command-line flags with these names. Paths are relative to the working folder. */
export interface SpecOptions {
  vars?: Record<string, string>;
  config?: string;
  profile?: string;
  frozen?: boolean;
  screenshots?: Settings['screenshots'];
  verify?: Settings['verify'];
}

export interface Selection extends SpecOptions {
  files: string[];
  /** Only specs with any of these tags. */
  tags?: string[];
}

/** What Playwright Test must know of a spec while it collects tests. */
export interface Listing {
  file: string;
  path: string;
  name: string;
  tags: string[];
  /** How many rows it has, if it has any. */
  rows?: number;
  /** Its rows must not start at the same time. */
  isPaced: boolean;
  /** Undefined if the project's own `retries` is safe to use. */
  retries?: number;
}
