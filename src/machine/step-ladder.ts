import type { Step } from '../core/spec.js';
import type { Target } from '../core/target.js';
import type { Scope } from '../core/values/scope.js';
import { Ladder } from '../locate/ladder.js';
import { stepKey } from '../lock/index.js';
import type { Action } from '../steps/definition.js';
import type { TaskContext } from './task-context.js';

export function ladderFor(
  step: Step,
  action: Action<unknown>,
  written: Target,
  scope: Scope,
  task: TaskContext,
): Ladder {
  const { spec, settings, lock, model, redactor } = task;
  const args = JSON.stringify(step.args);
  const filledIn = scope.label(args);
  return new Ladder({
    key: stepKey(spec, step),
    label: step.name ?? action.label(step.args),
    verb: step.verb,
    written,
    isOptional: step.optional === true,
    typesSecret: /\$\{\s*secrets\./.test(args) || redactor.text(filledIn) !== filledIn,
    scope,
    spec,
    frozen: settings.frozen,
    lock,
    model,
    redact: (text) => redactor.text(text),
  });
}
