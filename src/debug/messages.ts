// What the debugger says. The session masks all of it before it is printed.

import { join } from 'node:path';
import type { StepResult } from '../core/results.js';
import type { Step } from '../core/step.js';
import { formatDuration } from '../core/values/duration.js';
import { describeFinding } from '../report/failure-text.js';
import type { Finding } from '../report/findings.js';
import { shortPath } from '../report/names.js';
import { oneLine, STATUS_MARKS, stepTitle } from '../report/wording.js';
import { behaviourOf } from '../verbs/index.js';
import type { Entry } from './entry.js';
import type { Edit } from './position.js';
import type { Remark } from './revise.js';

export const HELP = `Save the file to carry on from the first step that changed. Or type:
  click: Save      any step, to try it; several keys as in  fill: Name, with: Ann
  continue, c      run on to the next failure or the end
  step, s          run one step
  until LINE       run on, and stop before that line; in a sub-flow, write FILE:LINE
  retry            do the step that failed again, though it has acted
  skip             pass over the next step
  from LINE        do the steps from that line again, on this page
  restart [LINE]   start again in a new page, and stop before that line
  pick             click an element in the browser to get its target
  list             show the steps, and which have run
  data             show what has been extracted
  quit, q          run \`finally\`, and end`;

export const placeOf = ({ at }: Pick<Step, 'at'>) => `${at.file}:${at.line}`;

export function nameOf(step: Step): string {
  return `${oneLine(step.name ?? behaviourOf(step).label(step.args))} (${placeOf(step)})`;
}

export function stepLines(result: StepResult): string {
  const { status, depth, at, ms, via, notes = [], retried = [] } = result;
  const details = [at.replace(/:\d+$/, ''), formatDuration(ms), ...(via === 'spec' ? [] : [via])];
  const title = `${'  '.repeat(depth)}${STATUS_MARKS[status]} ${oneLine(stepTitle(result))}  ${details.join(', ')}`;
  return [title, ...[...notes, ...retried.map((why) => `retried: ${why}`)].map(indented)].join('\n');
}

export function failureLines(code: string, failure: Finding, results: StepResult[], dir: string): string {
  const { url, shot } = results.findLast(({ error }) => error) ?? {};
  const lines = [
    code,
    describeFinding(failure),
    url && `page: ${url}`,
    shot && `screenshot: ${shortPath(join(dir, shot.path))}`,
  ];
  return indented(lines.filter(Boolean).join('\n'));
}

/** What the person can do about the step that is next. */
export function advice({ step, state }: Entry): string {
  const lead = `Stopped at ${nameOf(step)}.`;
  if (state === 'unchecked')
    return `${lead} Its action is done. Saving the file, or \`continue\`, runs only its checks.`;
  if (state === 'stuck')
    return `${lead} The site may have been changed, so saving will not run it again. Type \`retry\` to do it again, \`skip\` to go on without it, or \`restart\`.`;
  return `${lead} Save the file to carry on, or type a step or \`help\`.`;
}

const REMARKS: Record<Remark['why'], string> = {
  edited: 'has changed, but it has already run, and is not done again.',
  behind: 'is new or changed, but the page has moved on since that point, so it is not run.',
  begun: 'has changed, but it has already begun, and goes on as it began.',
  moved: 'has already run, and is not done again.',
  typed: 'was done when you typed it, and is not done again.',
};

export function editLines({ remarks, swap }: Edit): string[] {
  const lines = remarks.map(({ step, why }) => {
    const isLogin = why === 'edited' && behaviourOf(step).session;
    return `${nameOf(step)} ${isLogin ? 'has changed. Only `restart` takes up a changed login.' : REMARKS[why]}`;
  });
  if (swap)
    lines.push(`${nameOf(swap.gone)} has run and is gone. The new ${nameOf(swap.added)} may do it again.`);
  return lines;
}

export function listLines(entries: Entry[], next?: Entry): string {
  const mark = (entry: Entry) =>
    entry === next ? '>' : { done: '✓', skipped: '-', running: '…' }[entry.state as string];
  return entries.map((entry) => `${mark(entry) ?? ' '} ${nameOf(entry.step)}`).join('\n');
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '    ');
}
