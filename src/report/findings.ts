import type { CheckResult, Failure, Judgement, TaskResult } from '../core/results.js';
import { failingStep, hasFailed, stepTitle } from './wording.js';

/** One failure, with the line of the spec that it belongs to. */
export type Finding = Omit<Failure, 'code'> & { judge?: Judgement };

/** The task's failure, then every other criterion and cleanup step that failed. */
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
  // If the message only repeats a check's values, the check's expected/actual layout is easier to read.
  const same = checks.find(({ at, actual = '' }) => at === error.at && error.message.endsWith(actual));
  const cause = causeIn(error, failing?.checks);
  const first = same && cause ? { ...same, message: `${cause}\n${same.message}` } : same;
  return [first ?? error, ...checks.filter((check) => check !== same), ...later];
}

/** The lines of the message before the check's own text: a failed request, or a notice on the page. */
export function causeIn({ message, at }: Failure, checks: CheckResult[] = []): string {
  const name = checks.find((check) => hasFailed(check) && check.at === at)?.name;
  const lines = message.split('\n');
  const own = lines.findIndex((line) => line.includes(`${name}: `));
  return (own < 0 ? lines : lines.slice(0, own)).join('\n');
}

function findingOfCheck({ name, status, ...evidence }: CheckResult): Finding {
  return { message: `${status === 'error' ? 'Could not check' : 'Not met'}: ${name}`, ...evidence };
}
