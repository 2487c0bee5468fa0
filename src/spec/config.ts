import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { Problem } from '../core/source.js';
import { type Document, loadDocument, plainReader } from './document.js';
import { shownPath, statOf } from './files.js';
import { scalarsIn } from './nodes.js';
import type { SettingsOptions } from './options.js';
import { CONFIG, type Profile } from './schema/config-shape.js';
import { code, listed, suggestion } from './wording.js';

export const CONFIG_NAMES = ['taskrun.config.yaml', 'taskrun.config.yml'];

export interface Config {
  /** Where the file is, else the working folder. */
  folder: string;
  document?: Document;
  /** Settings that a spec overrides. */
  base: Profile;
  /** The chosen profile, which overrides a spec. */
  profile: Profile;
  /** All of them, chosen or not. */
  profiles?: Profile[];
  problems: Problem[];
  /** Part of it could not be read, so a name that a spec seems to lack may be there. */
  incomplete: boolean;
}

export function loadConfig(options: SettingsOptions, cwd: string, specs: string[]): Config {
  const file = options.config === undefined ? findConfig(cwd, specs) : namedConfig(options.config, cwd);
  if (!file) {
    const message = `--profile ${options.profile} needs a ${CONFIG_NAMES[0]} with \`profiles\`, and none was found.`;
    const incomplete = options.profile !== undefined;
    return {
      folder: cwd,
      base: {},
      profile: {},

      problems: incomplete ? [{ message }] : [],
      incomplete,
    };
  }

  const document = loadDocument(file, cwd, 'config');
  const problems = [...document.problems];
  const read = document.root ? CONFIG.read(document.root, plainReader(document, problems)) : {};
  const { profiles = {}, ...base } = read;
  const name = options.profile ?? '';
  const profile = new Map(Object.entries(profiles)).get(name);
  const lacksProfile = options.profile !== undefined && !profile;
  if (lacksProfile && document.root) {
    const advice = suggestion(name, Object.keys(profiles), 'It has') || 'Add it under `profiles`.';
    problems.push({ message: `${document.path} has no profile ${code(name)}. ${advice}` });
  }
  const incomplete = lacksProfile || Object.keys(read).length !== document.root?.entries.size;
  return {
    folder: dirname(file),
    document,
    base,
    profile: profile ?? {},
    profiles: Object.values(profiles),
    problems,
    incomplete,
  };
}

function namedConfig(path: string, cwd: string): string {
  const file = resolve(cwd, path);
  if (!statOf(file)?.isFile())
    throw new UsageError(`--config names ${code(path)}, but there is no such file.`);
  return file;
}

function findConfig(cwd: string, specs: string[]): string | undefined {
  const nearest = nearestConfig(cwd);
  if (nearest) return nearest;
  const found = new Set([...new Set(specs.map(dirname))].map(nearestConfig));
  if (found.size <= 1) return [...found][0];
  const shown = [...found].map((file) => (file ? shownPath(cwd, file) : 'none'));
  throw new UsageError(
    `These specs have different configs: ${listed(shown, 'and')}. Run them separately, or choose one with --config.`,
  );
}

function nearestConfig(folder: string): string | undefined {
  const here = CONFIG_NAMES.map((name) => join(folder, name)).find((file) => statOf(file)?.isFile());
  return here ?? (dirname(folder) === folder ? undefined : nearestConfig(dirname(folder)));
}

/** The config as it applies to what a caller of the service wrote: with nothing that may be a credential. */
export function configForCaller(config: Config): Config {
  return { ...config, base: withoutCredentials(config.base), profile: withoutCredentials(config.profile) };
}

function withoutCredentials(layer: Profile): Profile {
  const { vars, secrets, session, sessions, browser, baseUrl, setup, teardown, ...rest } = layer;
  const { headers, proxy, httpCredentials, clientCertificates, ...looks } = browser ?? {};
  const isPlain = proxy && !scalarsIn(proxy).some(({ text }) => text.includes('${'));
  const site = baseUrl?.replace(/^(\w+:\/\/)[^/]*@/, '$1');
  return { ...rest, baseUrl: site, browser: { ...looks, ...(isPlain && { proxy }) } };
}
