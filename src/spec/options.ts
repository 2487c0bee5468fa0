import type { Confinement } from '../core/files/confinement.js';
import type { Settings } from '../core/settings.js';

/** The command line's flags. Paths are relative to `cwd`. */
export interface SettingsOptions {
  /** Default: the process's own; so is `env`. */
  cwd?: string;
  env?: Record<string, string | undefined>;
  config?: string;
  profile?: string;
  out?: string;
  junit?: string;
  workers?: number;
  bail?: boolean;
  /** Continue from what earlier runs of these specs have done. */
  resume?: boolean;
  /** As `resume`, and also run the tasks that did not pass. */
  rerunFailed?: boolean;
  /** Start over, and give up the unfinished runs of these tasks. */
  fresh?: boolean;
  /** Do each task this many times. */
  repeatEach?: number;
  shard?: Settings['shard'];
  queue?: string;
  headed?: boolean;
  browser?: Settings['browser'];
  cdp?: string;
  trace?: boolean;
  frozen?: boolean;
  screenshots?: Settings['screenshots'];
  verify?: Settings['verify'];
}

export interface ProjectOptions extends SettingsOptions {
  /** Files, folders and globs. */
  files: string[];
  /** In place of files: a spec that is in none. Its paths are relative to the working folder. */
  unsaved?: { name: string; text: string };
  /** Plain text: `${…}` in them means nothing. */
  vars?: Record<string, string>;
  /** A row file in place of the specs' own, with its sheet or encoding. */
  rows?: string;
  sheet?: string;
  encoding?: string;
  /** Whole-task retries, in place of the specs' own number. */
  retries?: number;
  /** Selects specs that have any of these tags. */
  tags?: string[];
  /** Selects specs whose name or path matches this regular expression, in any case. */
  grep?: string;
  /** `inspect` does not ask that secrets and a model are set. Default: `run`. */
  purpose?: 'run' | 'inspect';
  /** Keeps the specs to one folder's files. An unsaved spec stands in that folder. */
  confinement?: Confinement;
}
