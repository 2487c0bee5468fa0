import type { CheckResult, Failure, Judgement, TaskResult } from '../core/results.js';
import { failingStep, hasFailed, stepTitle } from './wording.js';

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
      hasFailed(step) && step.error && step.error.message !== error.message
        ? { ...step.error, message: `Then ${stepTitle(step)} failed too: ${step.error.message}` }
        : [],
    );
  // Where the message only puts a check's evidence into a sentence, the check's own layout reads better.
  const same = checks.find(({ at, actual = '' }) => at === error.at && error.message.endsWith(actual));
  const cause = causeIn(error, failing?.checks);
  const first = same && cause ? { ...same, message: `${cause}\n${same.message}` } : same;
  return [first ?? error, ...checks.filter((check) => check !== same), ...later];
}

/** The lines that come before a check's own words: a request that was refused, or a notice. */
export function causeIn({ message, at }: Failure, checks: CheckResult[] = []): string {
  const name = checks.find((check) => hasFailed(check) && check.at === at)?.name;
  const lines = message.split('\n');
  const own = lines.findIndex((line) => line.includes(`${name}: `));
  return (own < 0 ? lines : lines.slice(0, own)).join('\n');
}

function findingOfCheck({ name, status, ...evidence }: CheckResult): Finding {
  return { message: `${status === 'error' ? 'Could not check' : 'Not met'}: ${name}`, ...evidence };
}
