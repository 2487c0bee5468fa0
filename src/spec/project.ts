import { basename, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { UsageError } from '../core/errors.js';
import type { Settings } from '../core/settings.js';
import type { Problem } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import { bindBrowser } from './bind-browser.js';
import { configForCaller, loadConfig } from './config.js';
import { discover } from './discover.js';
import { type Document, loadDocument } from './document.js';
import { readText, statOf } from './files.js';
import { configForSetup, readHooks, UNREAD_SETUP, withoutHooks } from './hooks.js';
import type { ProjectOptions, SettingsOptions } from './options.js';
import { isSubflowName, type ReadContext, readSpec } from './read-spec.js';
import { type ReadSpec, RowBinder, rowFilesOf } from './rows/attach.js';
import type { Workspace } from './scope.js';
import { outFolder, resolveSettings } from './settings.js';
import { code, listed, sentences, suggestion } from './wording.js';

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
  const config = confinement?.callerWrote === 'all' ? configForCaller(written) : written;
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
  const context: ReadContext = { workspace, config, vars, lacksModel };

  const loaded = new Map<string, { document: Document; read?: ReadSpec }>();
  const readFile = (file: string, against: ReadContext, asSubflow = false) => {
    const text = file === files[0] ? unsaved?.text : undefined;
    const document = loadDocument(file, cwd, asSubflow ? 'subflow' : 'spec', text);
    const read = document.root && readSpec(document, document.root, against, asSubflow);
    if (read) bindBrowser(read, document, against.workspace, asSubflow || config.incomplete);
    return { document, read };
  };
  const load = (file: string) => {
    if (!loaded.has(file)) loaded.set(file, readFile(file, context, !running && isSubflowName(file)));
    return loaded.get(file)?.read;
  };

  const tasks = unsaved ? files : withoutHooks(files, config);
  // Hooks that are named alone are meant to be run by themselves.
  const isByHand = tasks.length === 0 && options.files.every((path) => statOf(resolve(cwd, path))?.isFile());
  if (tasks.length === 0 && !isByHand && general.length === 0)
    general.push({
      message:
        'There is no spec here besides `setup` and `teardown`. To run one of those alone, name its file.',
    });
  const hookFiles: ReturnType<typeof readFile>[] = [];
  const readHook = (file: string) => {
    hookFiles.push(readFile(file, forHooks(context, settings, running)));
    return hookFiles.at(-1)?.read;
  };
  // Where the setup does not run, a config's vars may still name its values.
  if (config.profile.setup ?? config.base.setup) workspace.setup = UNREAD_SETUP;
  const hooks = unsaved || isByHand ? {} : readHooks(config, workspace, readHook, general);
  Object.assign(settings, { setup: hooks.setup?.spec, teardown: hooks.teardown?.spec });

  const readSoFar = () => [...loaded.values()].flatMap(({ read }) => read ?? []);
  for (const file of isByHand ? files : tasks) load(file);
  for (const file of rowFilesOf(readSoFar(), options, cwd)) loaded.delete(file);
  const binder = new RowBinder(cwd, load, confinement);
  const wanted = readSoFar().filter(({ spec }) => isSelected(spec, options));
  binder.bindAll(wanted, options);
  await binder.check();

  const [all, selected] = [readSoFar(), binder.specs];
  for (const { spec } of selected) spec.pacing.retries.max = options.retries ?? spec.pacing.retries.max;
  const documents = [
    ...[...loaded.values(), ...hookFiles].map(({ document }) => document),
    ...subflows.values(),
  ];
  const readHookSpecs = hookFiles.flatMap(({ read }) => read ?? []);
  const mistakes = [
    general,
    config.problems,
    binder.problems,
    ...documents.map(({ problems }) => problems),
    ...[...all, ...readHookSpecs].map(({ findings }) => findings.problems),
  ].flat();

  throwIfAny([
    ...mistakes,
    ...[...selected, ...readHookSpecs].flatMap(({ findings }) => findings.unmet),
    // A file with mistakes may use a var in a part that could not be read.
    ...(mistakes.length ? [] : unusedVars(Object.keys(vars), [...workspace.varNames])),
  ]);
  if (!selected.length) throw nothingSelected(all, options);
  return { specs: selected.map(({ spec }) => spec), settings };
}

/** Hooks run in this process even with a queue, and a caller of the service has no say in them. */
function forHooks(context: ReadContext, { env, model }: Settings, running: boolean): ReadContext {
  const { workspace, vars } = context;
  const confinement = workspace.confinement && { ...workspace.confinement, callerWrote: 'nothing' as const };
  return {
    config: workspace.setup === 'pending' ? configForSetup(context.config) : context.config,
    workspace: { ...workspace, confinement, secretValues: running ? env : undefined },
    vars: confinement ? {} : vars,
    lacksModel: running && !model && !context.config.problems.length,
  };
}

/** For commands that read no specs. */
export async function loadSettings(options: SettingsOptions = {}): Promise<Settings> {
  const cwd = resolve(options.cwd ?? '.');
  const config = loadConfig(options, cwd, []);
  const problems = [...config.problems];
  const settings = await resolveSettings(options, cwd, config, problems);
  throwIfAny(problems);
  return settings;
}

/** Where a run's reports go, as far as can be told whatever else is wrong with it. */
export async function findOut(options: SettingsOptions & { files?: string[] }): Promise<string> {
  const cwd = resolve(options.cwd ?? '.');
  if (options.out !== undefined) return outFolder(options, cwd);
  try {
    const files = await discover(options.files ?? [], cwd, options.config, []);
    const config = loadConfig(options, cwd, files);
    const { document } = config;
    if (document && !document.root) {
      // The parser reads on past a syntax error, so the rest of the file may still say where.
      const out = parseDocument(readText(document.file, document.path)).get('out');
      if (typeof out === 'string') return resolve(config.folder, out);
    }
    return outFolder(options, cwd, config);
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

function throwIfAny(problems: Problem[]): void {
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

type Filters = Pick<ProjectOptions, 'tags' | 'grep'>;

function isSelected(spec: Spec, { tags = [], grep }: Filters): boolean {
  if (tags.length && !tags.some((tag) => spec.tags.includes(tag))) return false;
  return grep === undefined || [spec.name, spec.path].some((text) => matches(text, grep));
}

/** As typed or as a regular expression, so that `Pay (card)` finds the spec of that name. */
function matches(text: string, grep: string): boolean {
  if (text.toLowerCase().includes(grep.toLowerCase())) return true;
  try {
    return new RegExp(grep, 'i').test(text);
  } catch {
    return false;
  }
}

function nothingSelected(specs: ReadSpec[], { tags = [], grep }: Filters): UsageError {
  const filters = [...tags.map((tag) => `--tag ${tag}`), ...(grep === undefined ? [] : [`--grep ${grep}`])];
  const known = [...new Set(specs.flatMap(({ spec }) => spec.tags))].sort();
  const inUse = known.length ? `The tags in use are ${listed(known, 'and')}.` : 'None of them has `tags`.';
  return new UsageError(sentences(`No spec matches ${code(filters.join(' '))}.`, tags.length > 0 && inUse));
}
