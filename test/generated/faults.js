// Holds a task's result against the site's record of what it stored.
import { describePair } from './pairs.js';
import { ACTIONS } from './specs.js';

const passed = ({ result }) => result.status === 'passed';

/** How often each of the task's writes was stored, with the value that the spec gave. */
function copies({ task, stored }) {
  const { value } = ACTIONS[task.verb];
  return task.operations.map(
    ({ name }) => stored.filter((each) => each.name === name && each.value === value).length,
  );
}

/** The method, then the whole path, with or without a host between them. */
function namesRequest({ task, result }) {
  const request = new RegExp(`\\b${task.method} (to )?(\\S*:\\d+)?${task.path}(?![\\w/-])`);
  return request.test(result.error?.message ?? '');
}

/** Each way in which a task's outcome can be wrong. */
export const FAULTS = {
  'false passes': (outcome) => passed(outcome) && copies(outcome).includes(0),
  'writes stored twice': (outcome) => copies(outcome).some((count) => count > 1),
  'failed twins': (outcome) => !outcome.task.lost && !passed(outcome),
  'unnamed reds': (outcome) => outcome.task.lost && !passed(outcome) && !namesRequest(outcome),
};

export function describeOutcome({ task, result, received, stored }) {
  const list = (writes) => writes.map(({ name, value }) => `${name}=${value}`).join(', ') || 'nothing';
  const error = result.error ? ` ${result.error.code}: ${result.error.message}` : '';
  return [
    `${task.id}: ${describePair(task)}`,
    `To run it again: node test/generated/run.js --seed ${task.seed} --only ${task.index}`,
    `The server received ${list(received)}, and stored ${list(stored)}.`,
    ...`${result.status} in ${result.ms} ms${error}`.split('\n'),
  ].join('\n    ');
}
