import type { TaskInfo } from '../core/results.js';
import { counted, formatCount } from '../core/text.js';
import type { Options } from '../index.js';
import { loggable } from '../report/printable.js';
import { dryRun } from '../run/dry-run.js';
import { loadProject } from '../spec/index.js';
import { EXIT } from './command.js';

/** Prints a line for each task that the same command would run. */
export async function printDryRun(options: Options): Promise<number> {
  const { specs, settings } = await loadProject({ ...options, purpose: 'run' });
  const { tasks, done, mayGrow } = await dryRun(specs, settings, {
    onTask: (task) => print(lineOf(task)),
    onNote: (message) => print(loggable(message)),
  });
  const more = mayGrow ? ', and those that are found during the run' : '';
  const kept = done === undefined ? '' : ` Done already: ${formatCount(done)}.`;
  await print(`Would run ${counted(tasks, 'task')}${more}.${kept} Nothing was started.`);
  return EXIT.ok;
}

/** Waits for the write, so that a slow reader does not make a long list pile up in memory. */
function print(line: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(`${line}\n`, () => resolve()));
}

function lineOf({ spec, row, repeat }: TaskInfo): string {
  // An invisible character in a cell is what a dry run should bring to light.
  const cells = row && JSON.stringify(row).replace(/(?! )[\p{Cc}\p{Cf}\p{Z}]/gu, escaped);
  return loggable([spec, repeat && `(repeat ${repeat})`, cells].filter(Boolean).join('  '));
}

function escaped(character: string): string {
  return character.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
