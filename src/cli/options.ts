import { Argument, InvalidArgumentError, Option } from 'commander';
import type { Shard } from '../core/batch.js';
import { BROWSER_NAMES, SCREENSHOT_MODES, VERIFY_MODES } from '../core/settings.js';

export const FILES_ARGUMENT = new Argument('<files...>', 'spec files, folders or globs');

export const CONFIG_OPTIONS = [
  new Option('--config <file>', 'the config, in place of taskrun.config.yaml'),
  new Option('--profile <name>', 'a profile of the config'),
];

export const VAR_OPTION = new Option('--var <name=value>', 'set ${vars.name}; repeatable').argParser(addVar);
export const WORKERS_OPTION = new Option('--workers <n>', 'tasks at once').argParser(wholeNumberFrom(1));
export const JUNIT_OPTION = new Option('--junit <file>', 'also write the JUnit report here');
export const HEADED_OPTION = new Option('--headed', 'show the browser');
export const BROWSER_OPTION = new Option('--browser <name>', 'which browser to start').choices(BROWSER_NAMES);

export const SPEC_OPTIONS = [
  VAR_OPTION,
  new Option('--tag <tag>', 'only specs with this tag; repeatable').argParser(addTag),
  new Option('--grep <pattern>', 'only specs whose name or path matches'),
  new Option('--rows <file>', "one task per row of this file, in place of the spec's own rows"),
  new Option('--sheet <name>', 'which sheet of that file'),
  new Option('--encoding <name>', 'its encoding, if it is not UTF-8'),
  ...CONFIG_OPTIONS,
];

export const OUT_OPTION = new Option('--out <dir>', 'the reports folder (default: reports)');

/** What `demo` shares with a run. */
export const DISPLAY_OPTIONS = [OUT_OPTION, WORKERS_OPTION, HEADED_OPTION, BROWSER_OPTION];

export const RUN_OPTIONS = [
  ...DISPLAY_OPTIONS,
  JUNIT_OPTION,
  new Option('--bail', 'start no more tasks once one has not passed'),
  new Option('--retries <n>', 'do a task that did not pass again, up to n times').argParser(
    wholeNumberFrom(0),
  ),
  new Option('--repeat-each <n>', 'do each task n times, actions included, to find flaky ones').argParser(
    wholeNumberFrom(1),
  ),
  new Option('--resume', 'continue from what earlier runs of these specs have done'),
  new Option('--rerun-failed', 'as --resume, and also run the tasks that did not pass'),
  new Option('--fresh', 'start over, though an unfinished run has acted on these rows'),
  shardOption('run one of n parts; join them with `taskrun merge`'),
  new Option('--queue <url>', 'have the tasks done by `taskrun worker`s on this Redis').conflicts('cdp'),
  new Option('--screenshots <mode>', 'which steps get a screenshot').choices(SCREENSHOT_MODES),
  new Option('--verify <mode>', 'which steps the model judges').choices(VERIFY_MODES),
  new Option('--cdp <url>', 'work in new tabs of a Chrome that is already running').conflicts('browser'),
  new Option('--trace', 'keep a Playwright trace of each task in .taskrun/traces'),
  new Option('--frozen', 'plan nothing, heal nothing and write no lock'),
  new Option('--update-snapshots', 'write the baselines of looksLike that are missing or differ'),
];

export interface ConfigFlags {
  config?: string;
  profile?: string;
}

export interface SpecFlags extends ConfigFlags {
  var?: Record<string, string>;
  tag?: string[];
}

/** Flags and file arguments, as the library names them. */
export function projectOptions<F extends SpecFlags>(files: string[], { var: vars, tag: tags, ...rest }: F) {
  return { files, vars, tags, ...rest };
}

export function wholeNumberFrom(minimum: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= minimum) return Number(text);
    throw new InvalidArgumentError(`Write a whole number, ${minimum} or more.`);
  };
}

export function shardOption(description: string): Option {
  return new Option('--shard <i/n>', description).argParser(readShard);
}

function readShard(text: string): Shard {
  const [, index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new InvalidArgumentError('Write a part from 1 and the number of parts, as in 2/3.');
}

function addVar(text: string, vars?: Record<string, string>): Record<string, string> {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Write it as name=value.');
  return { ...vars, [text.slice(0, equals)]: text.slice(equals + 1) };
}

function addTag(tag: string, tags: string[] = []): string[] {
  return [...tags, tag];
}
