// Wording that the console, JUnit and the HTML report share. Also runs in the browser.

import type { Json } from '../core/json.js';
import type { ModelUsage, Status, StepResult, TaskInfo, TaskResult } from '../core/results.js';
import { counted, formatCount } from '../core/text.js';
import type { NoticeKind, Overview } from './page-data.js';

/** Worst first. */
export const STATUSES: Status[] = ['failed', 'error', 'passed', 'skipped'];

export const STATUS_MARKS: Record<Status, string> = { failed: '✗', error: '!', passed: '✓', skipped: '-' };

export const STATUS_MEANINGS: Record<Status, string> = {
  failed: 'The task ran, and the site did not do what the spec asks.',
  error: 'No verdict: the site, the browser or the model had a problem, or the run was stopped.',
  passed: 'Every step and check held.',
  skipped: 'The task did not run.',
};

const MAX_ROW_LABEL_LENGTH = 100;
const MAX_REASON_LENGTH = 300;

/** A fallback, heal or retry. It is shown even when the task passed. */
interface Notice {
  kind: NoticeKind;
  step: StepResult;
  text: string;
}

export function noticesOf(step: StepResult): Notice[] {
  const notices: Notice[] = [];
  const add = (kind: NoticeKind, text: string) => notices.push({ kind, step, text });
  const { chain, via } = step;
  if (chain && chain.winner > 0) {
    const { entries, winner } = chain;
    add('fallback', `used entry ${winner + 1} of ${entries.length}, ${entries[winner]}, not ${entries[0]}`);
  } else if (via === 'fallback') {
    add('fallback', step.notes?.join('; ') || 'used a later entry of its chain');
  }
  if (via === 'healed')
    add('healed', step.notes?.join('; ') || 'its target had changed, and was found again');
  for (const [index, why] of (step.retried ?? []).entries()) add('retried', `attempt ${index + 1}: ${why}`);
  return notices;
}

/** Why each earlier attempt at the whole task did not pass. */
export function retryNotices({ retried = [] }: TaskResult): string[] {
  return retried.map(
    ({ code, message }, index) =>
      `attempt ${index + 1}: ${code}: ${shorten(oneLine(message), MAX_REASON_LENGTH)}`,
  );
}

export function mockNotices({ mocks = [] }: Pick<TaskResult, 'mocks'>): string[] {
  return mocks.map((mock) => `${oneLine(mock)} was answered by a mock, not by the site`);
}

/** One line for each mock, fallback, heal and retry of a task. */
export function noticeLines(result: TaskResult): string[] {
  return [
    ...mockNotices(result).map((text) => `mocked: ${text}`),
    ...retryNotices(result).map((text) => `retried: the whole task: ${text}`),
    ...result.steps.flatMap(noticesOf).map(describeNotice),
  ];
}

export function describeNotice({ kind, step, text }: Notice): string {
  return `${kind}: ${stepTitle(step)} (${step.at}): ${text}`;
}

export function stepTitle({ name, round }: StepResult): string {
  return round ? `${name} (round ${round})` : name;
}

export function hasFailed({ status }: { status: Status }): boolean {
  return status === 'failed' || status === 'error';
}

/** The step that ended the task: the innermost step of the first failure. Later failures are in `cleanup`. */
export function failingStep(result: TaskResult): StepResult | undefined {
  if (!hasFailed(result)) return undefined;
  let found: StepResult | undefined;
  for (const step of result.steps) {
    if (found && step.depth <= found.depth) break;
    if (hasFailed(step)) found = step;
  }
  return found;
}

/** The path of the screenshot nearest to the failure. */
export function failureScreenshot(result: TaskResult): string | undefined {
  if (!hasFailed(result)) return undefined;
  const failing = failingStep(result);
  const until = failing ? result.steps.indexOf(failing) + 1 : undefined;
  return result.steps.slice(0, until).findLast((step) => step.shot)?.shot?.path;
}

export function rowText({ row }: Pick<TaskInfo, 'row'>): string | undefined {
  return (
    row &&
    Object.entries(row)
      .map(([column, value]) => `${column}: ${valueText(value)}`)
      .join(', ')
  );
}

export function taskTitle(task: TaskInfo): string {
  const row = rowText(task);
  const title = oneLine(row ? `${task.name} [${shorten(row, MAX_ROW_LABEL_LENGTH)}]` : task.name);
  return task.repeat ? `${title} (repeat ${task.repeat})` : title;
}

export function valueText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function describeCounts(counts: Record<Status, number>): string {
  const parts = STATUSES.filter((status) => counts[status] > 0).map((status) =>
    status === 'error' ? counted(counts.error, 'error') : `${formatCount(counts[status])} ${status}`,
  );
  return parts.join(', ') || 'No results';
}

export function headline({ counts, unfinished }: Overview): string {
  return `${unfinished ? 'Unfinished: ' : ''}${describeCounts(counts)}`;
}

export function describeUsage({ calls, inputTokens, outputTokens, cost }: ModelUsage): string {
  const tokens = `${formatCount(inputTokens)} tokens in, ${formatCount(outputTokens)} out`;
  const price =
    cost === undefined ? '' : `, cost ${cost >= 1 ? cost.toFixed(2) : Number(cost.toPrecision(2))}`;
  return `${counted(calls, 'model call')}, ${tokens}${price}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
