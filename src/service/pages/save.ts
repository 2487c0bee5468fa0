import { dirname, parse, resolve } from 'node:path';
import { isRecord, type Json, type JsonObject, mapText } from '../../core/json.js';
import { stepsOf } from '../../machine/compile.js';
import { shownPath } from '../../spec/files.js';
import { behaviourOf, STEPS } from '../../verbs/index.js';
import { ServiceError } from '../errors.js';
import { toYaml } from './load-step.js';
import type { LivePage } from './page.js';
import { cannotHide, PasswordNames } from './passwords.js';

export interface Saving {
  file?: string;
  name?: string;
  accept?: Json;
}

/** The page's steps so far as a spec, whose `accept` has been seen to hold. Nothing is done again for it. */
export async function saveSpec(page: LivePage, { file: wanted, name, accept }: Saving) {
  const { folder, recording, task } = page;
  const file = wanted === undefined ? undefined : folder.placeFor(wanted);
  if (recording.length === 0) throw new ServiceError('BAD_REQUEST', 'This page has taken no step yet.');
  if (recording.hasUnknownPassword) throw cannotHide('a password was typed key by key');
  if (accept !== undefined) await page.step({ expect: accept }, { isRecorded: false });

  const passwords = new PasswordNames(task.redactor, file ? parse(file).name : (name ?? ''));
  const [first, ...rest] = recording.steps;
  const url = isRecord(first) && Object.keys(first).join() === 'goto' ? first.goto : undefined;
  const steps = url === undefined ? recording.steps : rest;
  const body = passwords.hide({
    ...(url !== undefined && { url }),
    ...(steps.length > 0 && { steps }),
    ...(accept !== undefined && { accept }),
  }) as JsonObject;
  const { secrets } = passwords;
  const head = { name: name && task.redactor.data(name), secrets: secrets.length > 0 ? secrets : undefined };
  // The loader refuses a spec that nothing could fail.
  const loaded = await folder.read(toYaml({ ...head, ...body }), { callerWrote: 'nothing' });
  // The page had no login but what its steps made.
  const session = stepsOf(loaded).some((step) => behaviourOf(step).session) ? 'off' : undefined;

  const moved = (path: string) => {
    const target = resolve(folder.dir, path);
    return path.startsWith('${') ? path : file ? shownPath(dirname(file), target) : target;
  };
  const yaml = toYaml({ ...head, session, ...body, steps: body.steps && withPaths(body.steps, moved) });
  if (file) await folder.write(file, yaml);
  const notes = [
    ...(secrets.length > 0
      ? [`Typed passwords are left out. To run it, set ${secrets.join(', ')} in the environment or in .env.`]
      : []),
    ...recording.doubts,
  ];
  return { file: file && shownPath(folder.dir, file), yaml, secrets, notes };
}

/** Paths in a spec are relative to its file. */
function withPaths(steps: Json, moved: (path: string) => string): Json {
  if (!Array.isArray(steps)) return steps;
  return steps.map((step) => {
    if (!isRecord(step)) return step;
    const verb = STEPS.find(({ key }) => key in step);
    const entries = Object.entries(step).map(([key, value]) => {
      if (verb?.pathKeys?.includes(key)) return [key, mapText(value, moved)];
      return [key, verb && 'children' in verb ? withPaths(value, moved) : value];
    });
    return Object.fromEntries(entries);
  });
}
