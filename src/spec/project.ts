import { basename, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { Settings } from '../core/settings.js';
import type { Problem } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import { loadConfig } from './config.js';
import { discover } from './discover.js';
import { type Document, loadDocument } from './document.js';
import { guestConfig } from './guest-config.js';
import type { ProjectOptions, SettingsOptions } from './options.js';
import { isSubflowName, readSpec, type Surroundings } from './read-spec.js';
import { type ReadSpec, RowBinder, rowFilesOf } from './rows/attach.js';
import type { Workspace } from './scope.js';
import { isSelected, nothingSelected } from './select.js';
import { outFolder, resolveSettings } from './settings.js';
import { code, sentences, suggestion } from './wording.js';

export interface Project {
  specs: Spec[];
  settings: Settings;
}

/** Throws a UsageError that holds every problem in every file. */
export async function loadProject(options: ProjectOptions): Promise<Project> {
  const cwd = resolve(options.cwd ?? '.');
  const running = options.purpose !== 'inspect';
  const general: Problem[] = [];
  const { unsaved, confinement } = options;
  const files = unsaved
    ? [resolve(confinement?.folder ?? cwd, basename(unsaved.name))]
    : await discover(options.files, cwd, options.config, general);
  const written = loadConfig(options, cwd, files);
  const config = confinement?.callerWrote === 'all' ? guestConfig(written) : written;
  const settings = await resolveSettings(options, cwd, config, general);

  const subflows = new Map<string, Document>();
  const workspace: Workspace = {
    // On a queue, the secrets are the workers' own.
    secretValues: running && !settings.queue ? settings.env : undefined,
    varNames: new Set(),
    confinement,
    subflow(file) {
      const document = subflows.get(file) ?? loadDocument(file, cwd, 'subflow');
      subflows.set(file, document);
      return document;
    },
  };
  const vars = options.vars ?? {};
  const lacksModel = running && !settings.model && !settings.queue && !config.problems.length;
  const surroundings: Surroundings = { workspace, config, vars, lacksModel };

  const loaded = new Map<string, { document: Document; read?: ReadSpec }>();
  const load = (file: string) => {
    if (loaded.has(file)) return loaded.get(file)?.read;
    const asSubflow = !running && isSubflowName(file);
    const document = loadDocument(
      file,
      cwd,
      asSubflow ? 'subflow' : 'spec',
      file === files[0] ? unsaved?.text : undefined,
    );
    const read = document.root && readSpec(document, document.root, surroundings, asSubflow);
    loaded.set(file, { document, read });
    return read;
  };
  const readSoFar = () => [...loaded.values()].flatMap(({ read }) => read ?? []);
  for (const file of files) load(file);
  for (const file of rowFilesOf(readSoFar(), options, cwd)) loaded.delete(file);
  const binder = new RowBinder(cwd, load, confinement);
  binder.bindAll(
    readSoFar().filter(({ spec }) => isSelected(spec, options)),
    options,
  );
  await binder.check();

  const [all, selected] = [readSoFar(), binder.specs];
  for (const { spec } of selected) spec.pacing.retries.max = options.retries ?? spec.pacing.retries.max;
  const documents = [...[...loaded.values()].map(({ document }) => document), ...subflows.values()];
  const mistakes = [
    general,
    config.problems,
    binder.problems,
    ...documents.map(({ problems }) => problems),
    ...all.map(({ findings }) => findings.problems),
  ].flat();

  refuseAny([
    ...mistakes,
    ...selected.flatMap(({ findings }) => findings.unmet),
    // A file with mistakes may use a var in a part that could not be read.
    ...(mistakes.length ? [] : unusedVars(Object.keys(vars), [...workspace.varNames])),
  ]);
  if (!selected.length)
    throw nothingSelected(
      all.map(({ spec }) => spec),
      options,
    );
  return { specs: selected.map(({ spec }) => spec), settings };
}

/** For commands that read no specs. */
export async function loadSettings(options: SettingsOptions = {}): Promise<Settings> {
  const cwd = resolve(options.cwd ?? '.');
  const config = loadConfig(options, cwd, []);
  const problems = [...config.problems];
  const settings = await resolveSettings(options, cwd, config, problems);
  refuseAny(problems);
  return settings;
}

/** Where a run's reports go, as far as can be told whatever else is wrong with it. */
export async function findOut(options: SettingsOptions & { files?: string[] }): Promise<string> {
  const cwd = resolve(options.cwd ?? '.');
  if (options.out !== undefined) return outFolder(options, cwd);
  try {
    const files = await discover(options.files ?? [], cwd, options.config, []);
    return outFolder(options, cwd, loadConfig(options, cwd, files));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return outFolder(options, cwd);
  }
}

function unusedVars(given: string[], known: string[]): Problem[] {
  return given
    .filter((name) => !known.includes(name))
    .map((name) => ({
      message: sentences(
        `--var sets ${code(name)}, which no spec declares or uses.`,
        suggestion(name, known, 'The vars are'),
      ),
    }));
}

function refuseAny(problems: Problem[]): void {
  const distinct = new Map(
    problems.map((each) => [`${each.at?.file}:${each.at?.line}:${each.at?.column} ${each.message}`, each]),
  );
  if (distinct.size) throw new UsageError([...distinct.values()].sort(byPosition));
}

function byPosition({ at: a }: Problem, { at: b }: Problem): number {
  if (!a || !b) return Number(!!a) - Number(!!b);
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
