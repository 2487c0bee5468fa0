import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { baselineFolder } from '../../checks/snapshots/baselines.js';
import { absolute, isChosenByPage, pathsAt, uploadKey } from '../../controls/upload-paths.js';
import { certificateFilesOf, pathOf } from '../../core/browser-options.js';
import type { Json, JsonObject } from '../../core/json.js';
import { Redactor } from '../../core/secrets/redactor.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Step } from '../../core/step.js';
import type { Scope } from '../../core/values/scope.js';
import { ifKnown } from '../../core/values/scope.js';
import { statOf } from '../../spec/files.js';
import { scopeInside } from '../../spec/hosts.js';
import { behaviourOf } from '../../verbs/index.js';
import { scopeFor } from '../task/task-scope.js';
import type { Task } from '../task/types.js';
import { refuseTooLarge } from './job-files.js';
import { type JobInput, keyOf } from './protocol.js';

export function jobInputFor({ lock, watcher, ...task }: Task, settings: Settings): JobInput {
  const { screenshots, verify, frozen, browser, trace } = settings;
  const model = settings.model && { ...settings.model, apiKey: undefined };
  const { spec } = task;
  // The worker does not need the other rows.
  const isResult = spec.rows?.source.kind === 'result';
  const rows = isResult
    ? spec.rows
    : spec.rows && { ...spec.rows, source: { kind: 'list' as const, items: [] } };
  const scope = scopeFor({ ...task, lock }, settings, new Redactor());
  const files = [...new Map(uploadsIn([...spec.steps, ...spec.cleanup], scope, spec))].filter(([, file]) =>
    statOf(file)?.isFile(),
  );
  refuseTooLarge(
    files.map(([, file]) => file),
    'uploads',
  );
  return {
    task: { ...task, spec: { ...spec, rows } },
    settings: { screenshots, verify, frozen, browser, trace, model },
    lock: lock.lend(),
    baselines: baselinesOf(spec),
    certificates: new Map(
      certificateFilesOf(spec.browser).map((file) => [keyOf(file), readFileSync(pathOf(file))]),
    ),
    uploads: new Map(
      files.map(([key, file]) => [key, { name: basename(file), content: readFileSync(file) }]),
    ),
  };
}

/** All of them, since a baseline's name may be known only on the page. */
function baselinesOf(spec: Spec): JobInput['baselines'] {
  const folder = baselineFolder(spec.file);
  const names = statOf(folder)?.isDirectory() ? readdirSync(folder) : [];
  const files = names
    .map((name) => join(folder, name))
    .filter((file) => file.endsWith('.png') && statOf(file)?.isFile());
  refuseTooLarge(files, 'baselines');
  return new Map(files.map((file) => [basename(file), readFileSync(file)]));
}

/** The files that follow from the spec, its vars and the row, each under its key. */
function uploadsIn(steps: Step[], scope: Scope, spec: Spec): [string, string][] {
  return steps.flatMap((step) => {
    const behaviour = behaviourOf(step);
    if ('children' in behaviour)
      return childScopes(step, scope, spec).flatMap((child) =>
        uploadsIn(behaviour.children(step.args), child, spec),
      );
    return (behaviour.uploads?.(step.args) ?? [])
      .filter((each) => !isChosenByPage(each.written, scope, spec))
      .flatMap((each) =>
        (ifKnown(() => pathsAt(each, scope)) ?? []).map((path): [string, string] => [
          uploadKey(each.folder, path),
          absolute(each.folder, path),
        ]),
      );
  });
}

function childScopes(step: Step, scope: Scope, spec: Spec): Scope[] {
  const { forEach: list, vars = {} } = step.args as { forEach?: Json; vars?: JsonObject };
  // Once filled in, a sub-flow's var no longer shows that a page chose it.
  const trusted = Object.entries(vars).filter(([, value]) => !isChosenByPage(value, scope, spec));
  const args = { ...(step.args as object), vars: Object.fromEntries(trusted) };
  const items = list === undefined ? undefined : ifKnown(() => scope.fill(list));
  return Array.isArray(items)
    ? items.map((item) => scope.withItem(item, list ?? null))
    : [scopeInside({ ...step, args }, scope)];
}
