import { dirname, parse, resolve } from 'node:path';
import { isRecord, type Json, type JsonObject, mapText } from '../../core/json.js';
import { hasValues, joinTemplate, parseTemplate, type Reference } from '../../core/values/template.js';
import { stepsOf } from '../../machine/compile.js';
import type { RecordingRedactor } from '../../run/task/live-task.js';
import { shownPath } from '../../spec/files.js';
import { behaviourOf, STEPS } from '../../verbs/index.js';
import { ServiceError } from '../errors.js';
import { toYaml } from './load-step.js';
import type { LivePage } from './page.js';

export interface SaveOptions {
  file?: string;
  name?: string;
  accept?: Json;
}

/** Saves the page's steps as a spec. `accept` is checked on the page first. No step is run again. */
export async function saveSpec(page: LivePage, { file: wanted, name, accept }: SaveOptions) {
  const { folder, recording, task } = page;
  const file = wanted === undefined ? undefined : folder.pathFor(wanted);
  if (recording.steps.length === 0) throw new ServiceError('BAD_REQUEST', 'This page has taken no step yet.');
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
  // The loader rejects a spec without checks.
  const loaded = await folder.read(toYaml({ ...head, ...body }), { callerWrote: 'nothing' });
  // The page used no saved login, so the spec must not get the config's session.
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
    ...recording.warnings,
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

// Takes a page's passwords out of the spec that is saved from it.

const cannotHide = (where: string) =>
  new ServiceError(
    'FORBIDDEN',
    `The steps cannot be saved: ${where}. Type passwords with "fill" only, on a new page.`,
  );

class PasswordNames {
  private readonly names = new Map<string, string>();

  /** The prefix keeps a caller from choosing which of the machine's variables the spec reads. */
  constructor(
    private readonly redactor: RecordingRedactor,
    private readonly stem: string,
  ) {}

  get secrets(): string[] {
    return [...this.names.values()];
  }

  /** A copy with `${secrets.NAME}` for each password. */
  hide(value: Json, key = ''): Json {
    if (Array.isArray(value)) return value.map((item) => this.hide(item, key));
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.hide(item, name)]));
    if (typeof value !== 'string' && !/^(with|totp|answer)$/.test(key)) return value;
    const text = String(value);
    const hidden = this.hideIn(text);
    if (hidden !== text && key === 'eval')
      throw cannotHide('a password or token is in the code of an "eval"');
    return hidden === text ? value : hidden;
  }

  private hideIn(template: string): string {
    const { redactor } = this;
    const isPlain = !hasValues(template);
    const text = isPlain ? parseTemplate(template).join('') : template;
    if (redactor.values.has(text)) return joinTemplate([this.reference(text)]);
    const partsOf = (part: string) => (isPlain ? [part] : parseTemplate(part));
    const parts: (string | Reference)[] = [];
    let from = 0;
    for (const [start, end] of redactor.spans(text)) {
      const found = text.slice(start, end);
      // A common word that matches in another spelling is a coincidence.
      if (!redactor.values.has(found) && redactor.data(found) === found) continue;
      if (!redactor.values.has(found))
        throw cannotHide('a step holds a password or token in another spelling');
      parts.push(...partsOf(text.slice(from, start)), this.reference(found));
      from = end;
    }
    return parts.length > 0 ? joinTemplate([...parts, ...partsOf(text.slice(from))]) : template;
  }

  private reference(password: string): Reference {
    const { names } = this;
    const stem = this.stem.toUpperCase().replace(/[^A-Z\d]+/g, '_');
    const name =
      names.get(password) ??
      `SAVED_${stem}_PASSWORD${names.size > 0 ? `_${names.size + 1}` : ''}`.replace(/_+/g, '_');
    names.set(password, name);
    return { name: `secrets.${name}` };
  }
}
