import { realpathSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import type { Problem } from '../core/source.js';
import { CONFIG_NAMES } from './config.js';
import { noSuchFile, statOf, YAML_ENDING } from './files.js';
import { code } from './wording.js';

/** The absolute paths of the specs that these files, folders and globs name, each once, in the order given. */
export async function discover(
  args: string[],
  cwd: string,
  config: string | undefined,
  problems: Problem[],
): Promise<string[]> {
  const isSupport = (file: string): boolean =>
    CONFIG_NAMES.includes(basename(file)) ||
    file.endsWith('.lock.json') ||
    (!!config && file === resolve(cwd, config));
  const isSpec = (file: string, under: string): boolean =>
    YAML_ENDING.test(file) && !isSupport(file) && !isPrivate(file, under);

  // A shell may have expanded a glob into these, so they are filtered as its matches would be.
  const paths = args.map((arg) => resolve(cwd, arg));
  const shared = sharedFolder(paths);
  const found: string[] = [];
  for (const [index, arg] of args.entries()) {
    const path = paths[index] as string;
    const stats = statOf(path);
    if (stats?.isFile()) {
      if (isSpec(path, shared)) found.push(path);
    } else if (stats?.isDirectory()) {
      if (!isPrivate(path, shared))
        found.push(...(await expand('**', path)).filter((file) => isSpec(file, path)));
    } else if (/[*?[{]/.test(arg)) {
      const matches = (await expand(arg, cwd)).filter((file) => isSpec(file, fixedFolder(path)));
      if (!matches.length) problems.push({ message: `No spec matches ${code(arg)}.` });
      found.push(...matches);
    } else {
      problems.push({ message: noSuchFile(arg, path) });
    }
  }

  // When nothing else is named, `_login.yaml` or `task.json` was meant.
  if (!found.length) found.push(...paths.filter((path) => statOf(path)?.isFile() && !isSupport(path)));
  if (!found.length && !problems.length) problems.push({ message: noSpecs(args) });
  return [...new Map(found.map((file) => [realpathSync.native(file), file])).values()];
}

function noSpecs(args: string[]): string {
  if (!args.length) return 'Name the specs: files, folders or globs, as in `taskrun specs`.';
  return `There is no spec in ${args.map(code).join(', ')}. Specs end in .yaml or .yml; config files, lock files and names that start with \`_\` are skipped.`;
}

async function expand(pattern: string, cwd: string): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const files = await glob(pattern.replaceAll(sep, '/'), {
    cwd,
    absolute: true,
    ignore: '**/node_modules/**',
  });
  return files.map((file) => resolve(file)).sort();
}

/** Whether the path, or a folder between `under` and it, has a name that starts with `_`. */
function isPrivate(path: string, under: string): boolean {
  return relative(under, path)
    .split(sep)
    .some((name) => name.startsWith('_'));
}

/** The folder that a glob's wildcards start in. */
function fixedFolder(pattern: string): string {
  return dirname(pattern.replace(/[*?[{].*/s, 'x'));
}

function sharedFolder(paths: string[]): string {
  let folder = paths[0] ?? '';
  if (!statOf(folder)?.isDirectory()) folder = fixedFolder(folder);
  const holds = (path: string): boolean => path === folder || path.startsWith(folder + sep);
  while (!paths.every(holds) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}
