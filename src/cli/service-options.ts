import { once } from 'node:events';
import { Argument, InvalidArgumentError, Option } from 'commander';
import { MANIFEST } from '../core/package.js';
import { LONGEST_DURATION, parseDuration } from '../core/values/duration.js';
import { DEFAULT_LIMITS } from '../service/limits.js';
import type { Service } from '../service/service.js';
import {
  CONFIG_OPTIONS,
  type ConfigFlags,
  DISPLAY_OPTIONS,
  RUN_OPTIONS,
  wholeNumberFrom,
} from './options.js';
import { interruptSignal } from './terminal.js';

export const FOLDER_ARGUMENT = new Argument(
  '[folder]',
  'the folder whose specs and files are served (default: this one)',
);

export interface ServiceFlags extends ConfigFlags {
  maxPages: number;
  maxRuns: number;
  idle: number;
}

function readDuration(text: string): number {
  const ms = parseDuration(text);
  if (ms && ms <= LONGEST_DURATION) return ms;
  throw new InvalidArgumentError('Write a time up to 24h, such as 90s or 15m.');
}

export const SERVICE_OPTIONS = [
  new Option('--max-pages <n>', 'open pages at once')
    .argParser(wholeNumberFrom(1))
    .default(DEFAULT_LIMITS.pages),
  new Option('--max-runs <n>', 'runs at once').argParser(wholeNumberFrom(1)).default(DEFAULT_LIMITS.runs),
  new Option('--idle <time>', 'close what has not been used for this long')
    .argParser(readDuration)
    .default(DEFAULT_LIMITS.idle, '15m'),
  ...CONFIG_OPTIONS,
  ...DISPLAY_OPTIONS,
  ...RUN_OPTIONS.filter((option) => ['frozen', 'screenshots'].includes(option.name())),
];

export async function startService(
  folder: string,
  { maxPages, maxRuns, idle, ...flags }: ServiceFlags,
): Promise<Service> {
  const { Service } = await import('../service/service.js');
  return Service.start({
    ...flags,
    folder,
    version: MANIFEST.version,
    limits: { pages: maxPages, runs: maxRuns, idle },
  });
}

export function untilInterrupted(): Promise<unknown> {
  return once(interruptSignal('Closing the pages and ending the runs.'), 'abort');
}
