import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { certificateFilesOf, pathOf } from '../core/browser-options.js';
import { UsageError } from '../core/errors.js';
import { type Confinement, isInside, realPath } from '../core/files/confinement.js';
import type { Spec } from '../core/spec.js';
import { CONFIG_NAMES, type Config, loadConfig } from '../spec/config.js';
import { discover } from '../spec/discover.js';
import { readText, shownPath, statOf, YAML_ENDING } from '../spec/files.js';
import { withoutHooks } from '../spec/hooks.js';
import { loadProject, type Project, type ProjectOptions, type SettingsOptions } from '../spec/index.js';
import { hasSecretColumn, usesOwnersSecrets } from './credentials.js';
import { ServiceError } from './errors.js';

/** The first line of a spec that a caller saved. Without it, a caller could write a trusted spec by saving. */
const UNREVIEWED =
  '# Saved from a page. Until this line is removed, the service gives this spec no secret, login or header.';

export interface ServedSpec {
  /** Relative to the served folder. */
  path: string;
  /** Without a caller's vars. Those in `required` are blank. */
  spec: Spec;
  /** The spec, and the specs that its rows come from. */
  specs: Spec[];
  required: string[];
}

type LoadOptions = Pick<ProjectOptions, 'vars' | 'purpose'> & Pick<Confinement, 'secretFiles'>;

/** The served folder. Files are read at each request, so an edit needs no restart. */
export class ServedFolder {
  constructor(
    readonly dir: string,
    private readonly options: SettingsOptions,
  ) {}

  /** YAML files that are not valid specs are listed in `invalid`. */
  async list(): Promise<{ served: ServedSpec[]; invalid: string[] }> {
    const [served, invalid]: [ServedSpec[], string[]] = [[], []];
    for (const path of await this.paths()) {
      await this.describe(path).then(
        (each) => served.push(each),
        (error) => (error instanceof UsageError ? invalid.push(path) : Promise.reject(error)),
      );
    }
    return { served, invalid };
  }

  /** The name is only compared with known paths, so it cannot be a glob or lead out of the folder. */
  async find(name: string): Promise<ServedSpec> {
    const wanted = name.replaceAll('\\', '/').replace(/^\.\//, '');
    const paths = await this.paths();
    const path = paths.find((each) => each === wanted || each.replace(YAML_ENDING, '') === wanted);
    if (path) return this.describe(path);
    const known = paths.length > 0 ? `It has: ${paths.slice(0, 20).join(', ')}.` : 'It has none.';
    throw new ServiceError(
      'SPEC_NOT_FOUND',
      `The served folder has no spec ${JSON.stringify(name)}. ${known}`,
    );
  }

  load(path: string, { secretFiles, ...loading }: LoadOptions): Promise<Project> {
    const file = resolve(this.dir, path);
    const isCallers = readText(file, path).split('\n').includes(UNREVIEWED);
    const callerWrote = isCallers ? 'all' : Object.keys(loading.vars ?? {}).length > 0 ? 'vars' : 'nothing';
    const confinement: Confinement = { folder: this.dir, callerWrote, secretFiles };
    return loadProject({ ...this.options, ...loading, files: [file], confinement });
  }

  /** Loads a caller's text as if it were a spec in the folder. No secrets are read for it. */
  async read(text: string, trust: Omit<Confinement, 'folder'>): Promise<Spec> {
    const { specs } = await loadProject({
      ...this.options,
      files: [],
      unsaved: { name: 'request.yaml', text },
      purpose: 'inspect',
      confinement: { ...trust, folder: this.dir },
    });
    return specs.at(-1) as Spec;
  }

  async secretFiles(): Promise<string[]> {
    const { served } = await this.list();
    const rowFiles = served.flatMap(({ spec: { rows } }) =>
      rows?.source.kind === 'file' && hasSecretColumn(rows) ? rows.source.file : [],
    );
    const { base, profile } = this.config;
    const browsers = [...served.map(({ spec }) => spec.browser), base.browser, profile.browser];
    const keys = browsers.flatMap((each) =>
      certificateFilesOf({ clientCertificates: each?.clientCertificates }),
    );
    return [...rowFiles, ...keys.map(pathOf)].map(realPath);
  }

  /** The path for a spec that a caller saves. It must not become a config or a sub-flow. */
  pathFor(name: string): string {
    const file = resolve(this.dir, YAML_ENDING.test(name) ? name : `${name}.yaml`);
    const isSupport =
      withoutHooks([file], this.config).length === 0 ||
      CONFIG_NAMES.includes(basename(file).toLowerCase()) ||
      /(^|\/)(_|node_modules\/)/.test(shownPath(this.dir, file));
    if (isInside(this.dir, file) && !isSupport) return file;
    throw new ServiceError(
      'FORBIDDEN',
      'A spec is saved inside the served folder, under a name that starts with neither "." nor "_" and is not the config\'s.',
    );
  }

  async write(file: string, text: string): Promise<void> {
    const taken = new ServiceError(
      'FILE_EXISTS',
      `${shownPath(this.dir, file)} exists already. Choose another name.`,
    );
    // `a.yaml` and `a.yml` would share a lock file and a short name.
    if (['.yaml', '.yml'].some((ending) => statOf(file.replace(YAML_ENDING, ending)))) throw taken;
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, `${UNREVIEWED}\n${text}`, { flag: 'wx' }).catch((error) => {
      throw error.code === 'EEXIST' ? taken : error;
    });
  }

  private get config(): Config {
    return loadConfig(this.options, resolve(this.options.cwd ?? '.'), [resolve(this.dir, 'request.yaml')]);
  }

  private async paths(): Promise<string[]> {
    const files = await discover([this.dir + sep], resolve('.'), this.options.config, []);
    return withoutHooks(files, this.config)
      .filter((file) => isInside(this.dir, file))
      .map((file) => shownPath(this.dir, file));
  }

  private async describe(path: string, required: string[] = []): Promise<ServedSpec> {
    const vars = Object.fromEntries(required.map((name) => [name, '']));
    try {
      const { specs } = await this.load(path, { vars, purpose: 'inspect' });
      return { path, spec: specs.at(-1) as Spec, specs, required };
    } catch (error) {
      const problems = error instanceof UsageError ? error.problems : [];
      const missing = new Set(problems.flatMap(({ missingVar }) => missingVar ?? []));
      if (required.length > 0 || missing.size === 0) throw error;
      return this.describe(path, [...missing]);
    }
  }
}

/** A spec that a caller wrote must not use the owner's credentials. */
export function refuseOwnersSecrets(spec: Spec, remedy: string): void {
  if (spec.confinement?.callerWrote === 'all' && usesOwnersSecrets(spec))
    throw new ServiceError('FORBIDDEN', `Only a served spec may use a secret or a named login. ${remedy}`);
}
