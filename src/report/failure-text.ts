import type { CheckResult, Failure, Judgement, TaskResult } from '../core/results.js';
import { codeFrame, parsePosition } from './code-frame.js';
import { failingStep, hasFailed, shorten, stepTitle } from './wording.js';

const LONGEST_VALUE = 1000;

/** One thing that went wrong, and the line that asked for it. */
export type Finding = Omit<Failure, 'code'> & { judge?: Judgement };

/** The task's failure, then each criterion and clean-up step that failed besides. */
export function findingsOf(result: TaskResult): Finding[] {
  const { error, steps } = result;
  if (!error) return [];
  const failing = failingStep(result);
  const checks = (failing?.checks ?? []).filter(hasFailed).map(findingOfCheck);
  const later = steps
    .slice(failing ? steps.indexOf(failing) + 1 : steps.length)
    .flatMap((step) =>
      hasFailed(step) && step.error
        ? { ...step.error, message: `Then ${stepTitle(step)} failed too: ${step.error.message}` }
        : [],
    );
  const same = checks.find((check) => check.at === error.at);
  return [{ ...same, ...error }, ...checks.filter((check) => check !== same), ...later];
}

export function describeFinding({ message, expected, actual, judge, at, source }: Finding): string {
  const position = parsePosition(at, source);
  return [
    message,
    labelled('expected', expected),
    labelled('actual', actual),
    labelled('quote', judge?.quote),
    at && `  at ${at}`,
    position?.source && codeFrame(position),
  ]
    .filter(Boolean)
    .join('\n');
}

function findingOfCheck({ name, status, ...evidence }: CheckResult): Finding {
  return { message: `${status === 'error' ? 'Could not check' : 'Not met'}: ${name}`, ...evidence };
}

function labelled(label: string, value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  const lead = `  ${label}:`.padEnd(12);
  return lead + shorten(value, LONGEST_VALUE).replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}
