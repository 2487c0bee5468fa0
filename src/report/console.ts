import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Chalk, type ChalkInstance } from 'chalk';
import type { Reporter, RunInfo } from '../core/events.js';
import type { RunSummary, TaskResult } from '../core/results.js';
import { counted, formatCount } from '../core/text.js';
import { formatDuration } from '../core/values/duration.js';
import { describeFinding } from './failure-text.js';
import { findingsOf } from './findings.js';
import { flakyLines } from './flaky.js';
import { annotations } from './github.js';
import { shortPath } from './names.js';
import { loggable } from './printable.js';
import { Progress } from './progress.js';
import {
  describeCounts,
  describeUsage,
  failingStep,
  failureScreenshot,
  hasFailed,
  noticeLines,
  STATUS_MARKS,
  stepTitle,
  taskTitle,
} from './wording.js';

interface ConsoleOptions {
  /** The run's folder. */
  dir: string;
  stream: NodeJS.WritableStream & { isTTY?: boolean };
  env: Record<string, string | undefined>;
}

const COLOURS = { passed: 'green', failed: 'red', error: 'magenta', skipped: 'gray' } as const;
const MAX_FAILURES_IN_SUMMARY = 10;

export function consoleReporter({ dir, stream, env }: ConsoleOptions): Reporter {
  const terminal = Boolean(stream.isTTY) && env.TERM !== 'dumb';
  const coloured = env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : terminal && !env.NO_COLOR;
  const chalk = new Chalk({ level: coloured ? 1 : 0 });
  const failed: string[] = [];
  let progress: Progress | undefined;
  let spaced = false;
  let lastSkipped = '';

  const print = (lines: string[]) => {
    progress?.clear();
    stream.write(`${lines.slice(spaced && lines[0] === '' ? 1 : 0).join('\n')}\n`);
    spaced = lines.at(-1) === '';
  };

  return {
    onEvent(event) {
      progress?.onEvent(event);
      if (event.type === 'run.started') {
        print([openingLine(event.run), '']);
        if (!terminal || env.CI) return;
        return Progress.start(stream, event.run).then((started) => {
          progress = started;
        });
      }
      // The opening line cannot count rows that come from another spec's result.
      if (event.type === 'run.grew' && event.tasks > 0 && !event.isCrawl)
        print([`Added ${counted(event.tasks, 'task')} for rows from another spec`]);
      if (event.type === 'run.warned') print([chalk.yellow(loggable(`Warning: ${event.message}`))]);
      if (event.type === 'task.ended') {
        const { result } = event;
        // One cause can skip thousands of rows, so only the first is printed. The summary counts them all.
        const skipped = result.status === 'skipped' && result.row && `${result.spec} ${result.reason}`;
        if (skipped && skipped === lastSkipped) return;
        lastSkipped = skipped || lastSkipped;
        print(taskLines(result, dir, chalk));
        if (env.GITHUB_ACTIONS) for (const line of annotations(result, env.GITHUB_WORKSPACE)) print([line]);
        if (hasFailed(result) && failed.length < MAX_FAILURES_IN_SUMMARY) {
          failed.push(titleLine(result, result.error?.at ?? result.spec, chalk));
        }
      }
      if (event.type !== 'run.ended') return;
      const end = (flaky: string[]) => print(summaryLines(event.summary, { failed, flaky }, dir, chalk));
      return event.summary.flaky === undefined ? end([]) : flakyLines(dir, event.summary).then(end);
    },
  };
}

function openingLine({ id, tasks, done, continues = [id], workers, crawls }: RunInfo): string {
  const where = workers === undefined ? "on the queue's workers" : `with ${counted(workers, 'worker')}`;
  const work = crawls
    ? `${tasks > 0 ? `${counted(tasks, 'task')} and ` : ''}a crawl`
    : counted(tasks, 'task');
  if (done === undefined) return `Running ${work} ${where}`;
  const left =
    crawls || tasks > done
      ? `${crawls ? 'the rest' : formatCount(tasks - done)} to go ${where}`
      : 'none left';
  const runs = `${continues.length > 1 ? 'runs' : 'run'} ${continues.join(', ')}`;
  const place = continues.length === 1 && continues[0] === id ? '' : ` in run ${id}`;
  return `Continuing ${runs}${place}: ${counted(done, 'task')} done, ${left}`;
}

function titleLine(result: TaskResult, details: string, chalk: ChalkInstance): string {
  const mark = chalk[COLOURS[result.status]](STATUS_MARKS[result.status]);
  return `${mark} ${loggable(taskTitle(result))}  ${chalk.dim(loggable(details))}`;
}

function taskLines(result: TaskResult, dir: string, chalk: ChalkInstance): string[] {
  const { spec, status, model, error } = result;
  const details = [spec, status === 'skipped' ? `skipped: ${result.reason}` : formatDuration(result.ms)];
  if (model.calls > 0) details.push(describeUsage(model));
  const lines = [
    titleLine(result, details.join(', '), chalk),
    ...noticeLines(result).map((line) => chalk.yellow(indented(line))),
  ];
  if (!error) return lines;

  const step = failingStep(result);
  const shot = failureScreenshot(result);
  lines.push(chalk[COLOURS[status]](indented(step ? `${error.code} in ${stepTitle(step)}` : error.code)));
  lines.push(findingsOf(result).map(describeFinding).map(indented).join('\n\n'));
  if (step?.url) lines.push(chalk.dim(indented(`page: ${step.url}`)));
  if (shot) lines.push(chalk.dim(indented(`screenshot: ${shortPath(join(dir, shot))}`)));
  return [...lines, ''];
}

function summaryLines(
  summary: RunSummary,
  { failed, flaky }: Record<'failed' | 'flaky', string[]>,
  dir: string,
  chalk: ChalkInstance,
): string[] {
  const { counts, interrupted, model } = summary;
  const failures = counts.failed + counts.error;
  const colour = failures > 0 ? chalk.red : interrupted || counts.passed === 0 ? chalk.yellow : chalk.green;
  const outcome = `${interrupted ? 'Interrupted: ' : ''}${describeCounts(counts)}`;
  const lines = ['', `${colour.bold(outcome)} in ${formatDuration(summary.ms)}`];
  lines.push(...failed.map((line) => `  ${line}`));
  // In a resumed run, all the failures may come from earlier runs.
  if (failed.length > 0 && failures > failed.length) lines.push(`  and ${failures - failed.length} more`);
  lines.push(...flaky.map((line) => (summary.flaky ? chalk.yellow(line) : line)));
  if (model.calls > 0) lines.push(describeUsage(model));
  if (counts.skipped > 0) lines.push('To run what was skipped, repeat the command with --resume.');
  const report = join(dir, 'index.html');
  if (existsSync(report)) lines.push(`Report: ${loggable(shortPath(report))}`);
  return lines;
}

function indented(text: string): string {
  return loggable(text).replace(/^(?=.)/gm, '    ');
}
