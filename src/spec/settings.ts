import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { ModelSettings, Settings } from '../core/settings.js';
import { SEARCH_PROVIDERS, type SearchSettings } from '../core/settings.js';
import type { Problem } from '../core/source.js';
import type { Config } from './config.js';
import { readText, shownPath, statOf } from './files.js';
import type { SettingsOptions } from './options.js';
import { validateAddress } from './schema/config-shape.js';

const SERVER_TIMEOUT = 60_000;
const MAX_DEFAULT_WORKERS = 4;
const MAX_REPEATS = 1000;

type Variables = Record<string, string | undefined>;

/** Merges flags, environment, profile and config, strongest first. */
export async function resolveSettings(
  options: SettingsOptions,
  cwd: string,
  config: Config,
  problems: Problem[],
): Promise<Settings> {
  const folders = [...new Set([cwd, config.folder])];
  const dotEnvs = await Promise.all(folders.map((folder) => readDotEnv(folder, cwd, problems)));
  const layers = [options.env ?? process.env, ...dotEnvs];
  const written = { ...config.base, ...config.profile };
  const browserPath = variable(layers, 'TASKRUN_BROWSER_PATH');
  if (options.workers !== undefined && !(Number.isInteger(options.workers) && options.workers >= 1)) {
    problems.push({ message: '--workers takes a whole number from 1.' });
  }
  const { repeatEach = 1 } = options;
  if (!(Number.isInteger(repeatEach) && repeatEach >= 1 && repeatEach <= MAX_REPEATS))
    problems.push({ message: `--repeat-each takes a whole number from 1 to ${MAX_REPEATS}.` });
  if (options.cdp && validateAddress(options.cdp, ['http:', 'https:', 'ws:', 'wss:']))
    problems.push({ message: '--cdp takes a whole address, as in http://localhost:9222.' });
  if (options.fresh && (options.resume || options.rerunFailed))
    problems.push({ message: '--fresh starts over, so it cannot be used with --resume or --rerun-failed.' });
  if (options.cdp && options.trace)
    problems.push({ message: '--trace cannot be used with --cdp: it would record your own tabs too.' });
  return {
    out: outFolder(options, cwd, config),
    junit: options.junit && resolve(cwd, options.junit),
    workers: options.workers ?? (options.cdp ? 1 : (written.workers ?? defaultWorkers())),
    bail: options.bail ?? false,
    resume: options.resume,
    rerunFailed: options.rerunFailed,
    fresh: options.fresh,
    repeatEach: repeatEach > 1 ? repeatEach : undefined,
    shard: options.shard,
    queue: options.queue,
    headed: options.headed ?? false,
    frozen: options.frozen ?? false,
    screenshots: options.screenshots ?? written.screenshots ?? 'auto',
    verify: options.verify ?? written.verify ?? 'new',
    browserPath,
    browser: options.browser,
    cdp: options.cdp,
    trace: options.trace ?? false,
    privateDir: join(config.folder, '.taskrun'),
    model: resolveModel(layers, config, problems),
    search: resolveSearch(layers, config, problems),
    server: written.server && { timeout: SERVER_TIMEOUT, ...written.server, cwd: config.folder },
    secrets: [...(config.base.secrets ?? []), ...(config.profile.secrets ?? [])],
    env: Object.fromEntries(
      layers
        .toReversed()
        .flatMap((layer) => Object.entries(layer).filter(([, value]) => value !== undefined)),
    ),
  };
}

export function outFolder({ out }: SettingsOptions, cwd: string, config?: Config): string {
  const written = config?.profile.out ?? config?.base.out;
  return resolve(cwd, out ?? (config && written !== undefined ? resolve(config.folder, written) : 'reports'));
}

/** Each task keeps a browser's renderer busy as well as Node. */
function defaultWorkers(): number {
  return Math.min(MAX_DEFAULT_WORKERS, Math.ceil(availableParallelism() / 2));
}

function resolveModel(
  layers: Variables[],
  { base, profile }: Config,
  problems: Problem[],
): ModelSettings | undefined {
  const written = { ...base.model, ...profile.model };
  const name = variable(layers, 'TASKRUN_MODEL', 'OPENAI_MODEL_NAME') ?? written.name;
  if (!name) return undefined;
  const baseUrl = variable(layers, 'OPENAI_BASE_URL', 'OPENAI_API_BASE');
  if (baseUrl && validateAddress(baseUrl)) {
    problems.push({
      message:
        'OPENAI_BASE_URL (or OPENAI_API_BASE) must be a whole address, as in http://localhost:11434/v1.',
    });
  }
  return {
    ...written,
    name,
    visionName: variable(layers, 'TASKRUN_VISION_MODEL') ?? written.visionName,
    baseUrl: baseUrl ?? written.baseUrl,
    apiKey: variable(layers, 'OPENAI_API_KEY'),
  };
}

/** From the strongest layer that sets one of these names. Set to nothing there, it is switched off. */
function variable(layers: Variables[], ...names: string[]): string | undefined {
  const layer = layers.find((each) => names.some((name) => each[name] !== undefined));
  return names.map((name) => layer?.[name]?.trim()).find(Boolean);
}

async function readDotEnv(folder: string, cwd: string, problems: Problem[]): Promise<Variables> {
  const file = join(folder, '.env');
  // A Python project may have a folder of this name.
  if (!statOf(file)?.isFile()) return {};
  // Node 20's own parser loses the variable that follows a line of spaces.
  const { parse } = await import('dotenv');
  try {
    // The parser would cut `pass#word` short. As in a shell, only a `#` after a space or a quote starts a comment.
    const text = readText(file, shownPath(cwd, file)).replace(/(?<=[^\s'"`])#/g, '\0');
    return Object.fromEntries(
      Object.entries(parse(text)).map(([name, value]) => [name, value.replaceAll('\0', '#')]),
    );
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    problems.push(...error.problems);
    return {};
  }
}

/** With no provider named, it is the first that the environment has an address or a key for. */
function resolveSearch(
  layers: Variables[],
  { base, profile }: Config,
  problems: Problem[],
): SearchSettings | undefined {
  const written = profile.search ?? base.search;
  const given = {
    searxng: variable(layers, 'SEARXNG_URL'),
    tavily: variable(layers, 'TAVILY_API_KEY'),
    brave: variable(layers, 'BRAVE_API_KEY', 'BRAVE_SEARCH_API_KEY'),
  };
  const name = variable(layers, 'TASKRUN_SEARCH')?.toLowerCase() ?? written?.provider;
  const provider = SEARCH_PROVIDERS.find((each) => (name ? each === name : given[each]));
  if (name && !provider)
    problems.push({ message: `TASKRUN_SEARCH takes one of ${SEARCH_PROVIDERS.join(', ')}.` });
  if (!provider) return undefined;
  // An address that was written for one provider must not be sent another's key.
  const writtenUrl = provider === written?.provider ? written.url : undefined;
  if (provider !== 'searxng') return { provider, url: writtenUrl, apiKey: given[provider] };
  if (given.searxng && validateAddress(given.searxng))
    problems.push({ message: 'SEARXNG_URL must be a whole address, as in http://localhost:8080.' });
  return { provider, url: given.searxng ?? writtenUrl };
}
