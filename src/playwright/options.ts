import type { Settings } from '../core/settings.js';

/** As the command's flags of the same names. Paths are relative to the working folder. */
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
  /** Left out where a task may be done again as often as the project likes. */
  retries?: number;
}
