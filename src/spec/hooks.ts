// Finds and reads the config's `setup` and `teardown` specs.

import { resolve } from 'node:path';
import { realPath } from '../core/files/confinement.js';
import { HOOKS, type Hook } from '../core/results.js';
import type { Problem } from '../core/source.js';
import type { Config } from './config.js';
import { noSuchFile, statOf } from './files.js';
import type { ReadSpec } from './rows/attach.js';
import type { Profile } from './schema/config-shape.js';
import type { Workspace } from './scope.js';

/** Any name may exist. */
export const UNREAD_SETUP = { data: new Set<string>(), dataIncomplete: true };

function namedBy({ base, profile, folder }: Config, hook: Hook) {
  const named = profile[hook] ?? base[hook];
  return named && { ...named, file: resolve(folder, named.written.replaceAll('\\', '/')) };
}

/** Leaves out the hooks of every profile too: a folder's run must never take another site's clean-up for a test. */
export function withoutHooks(files: string[], config: Config): string[] {
  const hooks = [{}, ...(config.profiles ?? [])].flatMap((profile) =>
    HOOKS.flatMap((hook) => namedBy({ ...config, profile }, hook)?.file ?? []),
  );
  if (hooks.length === 0) return files;
  const real = hooks.map(realPath);
  return files.filter((file) => !real.includes(realPath(file)));
}

/** The setup may fetch the token for a header of the config, so it goes without that header itself. */
export function configForSetup(config: Config): Config {
  const withoutLaterHeaders = (layer: Profile): Profile => {
    const { headers, ...rest } = layer.browser ?? {};
    const entries = new Map(
      [...(headers?.entries ?? [])].filter(([, { text }]) => !/\$\{\s*setup\b/.test(text)),
    );
    return {
      ...layer,
      browser: { ...rest, ...(headers && entries.size > 0 && { headers: { ...headers, entries } }) },
    };
  };
  return { ...config, base: withoutLaterHeaders(config.base), profile: withoutLaterHeaders(config.profile) };
}

/** Also tells the workspace which names `${setup.NAME}` has. */
export function readHooks(
  config: Config,
  workspace: Workspace,
  read: (file: string) => ReadSpec | undefined,
  problems: Problem[],
): Partial<Record<Hook, ReadSpec>> {
  const readHook = (hook: Hook) => {
    const named = namedBy(config, hook);
    if (!named) return undefined;
    const { file, written, at } = named;
    if (!statOf(file)?.isFile()) return void problems.push({ at, message: noSuchFile(written, file) });
    const found = read(file);
    if (found?.findings.rows || found?.findings.columns.size)
      problems.push({
        at,
        message: `The ${hook} spec runs once, so it cannot have or use \`rows\`. Write a \`forEach\` in it.`,
      });
    return found;
  };
  if (namedBy(config, 'setup')) workspace.setup = 'pending';
  const setup = readHook('setup');
  workspace.setup &&= setup?.findings ?? UNREAD_SETUP;
  return { setup, teardown: readHook('teardown') };
}
