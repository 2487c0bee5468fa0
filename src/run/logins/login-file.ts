import { scryptSync } from 'node:crypto';
import { TaskError } from '../../core/errors.js';
import type { Spec } from '../../core/spec.js';
import type { Session, Subflow } from '../../core/step.js';
import type { Scope } from '../../core/values/scope.js';
import { compile } from '../../machine/compile.js';
import { execute } from '../../machine/execute.js';
import type { TaskContext } from '../../machine/task-context.js';
import { TaskState, type Users } from '../../steps/context.js';
import type { LoginId } from './store.js';

const NOBODY: Users = {
  isLoggingIn: false,
  switchTo: () => Promise.reject(new TaskError('BAD_VALUE', 'A login file cannot have a "session" step.')),
  openPage: (_url, _context, load) => load(),
  checkLoginLasted: async (error) => error,
};

/** Runs a session's login file in the task's tab. Its steps are not the task's, and what it extracts is dropped. */
export async function runLoginFile(
  flow: Subflow,
  { vars = {}, at }: Session,
  { name, origin }: LoginId,
  scope: Scope,
  task: TaskContext,
): Promise<void> {
  const steps = [{ verb: 'use', args: { flow, vars }, at }];
  const baseUrl = task.spec.baseUrl ?? (origin.startsWith('http') ? origin : undefined);
  const spec: Spec = { ...task.spec, baseUrl, steps, failIf: [], cleanup: [] };
  const machine = compile(spec);
  const { error } = await execute({ ...machine, states: machine.states.slice(0, 1) }, scope.savingInto({}), {
    ...task,
    spec,
    users: NOBODY,
    isLoginFile: true,
    state: new TaskState(),
    settings: { ...task.settings, screenshots: 'off' },
    // Logging in is not the job, so it does not stop the task from being run again.
    beforeChange: undefined,
    onPhase() {},
    onStepEnd() {},
  });
  if (!error) return;
  // Other tasks are given this error too, and they do not know the secrets that this one has learnt.
  const redact = (text?: string) => text && task.redactor.text(text);
  const { at: where = at, expected, actual } = error.details;
  throw new TaskError(error.code, `Could not log in as ${name}. ${redact(error.message)}`, {
    at: { ...where, source: task.redactor.text(where.source) },
    expected: redact(expected),
    actual: redact(actual),
  });
}

let lastHashed: [values: string, hash: string] | undefined;

/** Tells apart logins that have one name but were given other values, as by `--var user=bob`. */
export function accountOf({ login, vars = {} }: Session, scope: Scope): string | undefined {
  if (!login) return undefined;
  const inner = scope.withVars(vars, login.vars);
  const written = JSON.stringify(login.steps, (key, value) => (key === 'at' ? undefined : value));
  const used = new Set(written.match(/\$\{(?:vars|row|secrets)\.[^{}]+\}/g));
  // The names that a nested file sets for itself have no value here.
  const known = [...used].filter((each) => each.startsWith('${secrets.') || inner.label(each) !== each);
  const values = JSON.stringify([vars && scope.fill(vars), known.map((each) => inner.text(each))]);
  // A password is among them, so the hash is a slow one.
  if (lastHashed?.[0] !== values)
    lastHashed = [values, scryptSync(values, 'taskrun login', 16).toString('hex')];
  return lastHashed[1];
}
