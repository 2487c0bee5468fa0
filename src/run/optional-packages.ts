// The packages that only one feature needs. They are optional peers, so that other users do not wait for them.
// The peer ranges allow any version, or npm would refuse taskrun in a project that has another one for itself.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { EnvironmentError } from '../core/errors.js';
import { MANIFEST, PACKAGE_DIR } from '../core/package.js';

const PACKAGES = {
  'The queue': ['bullmq', 'ioredis'],
  MCP: ['@modelcontextprotocol/server'],
};

const ADD_BY_LOCK_FILE = { 'pnpm-lock.yaml': 'pnpm add', 'yarn.lock': 'yarn add', 'bun.lock': 'bun add' };

/** Call this before importing the feature. If a package is missing or of another major version, it throws the command that installs it. */
export function checkPackagesFor(feature: keyof typeof PACKAGES): void {
  const wanted = PACKAGES[feature].flatMap((name) => {
    const major = majorOf(MANIFEST.devDependencies[name]);
    return majorOf(installedVersion(name)) === major ? [] : `${name}@${major}`;
  });
  if (wanted.length === 0) return;
  throw new EnvironmentError(
    `${feature} needs packages that are not installed with taskrun. ${howToInstall(wanted.join(' '))}`,
  );
}

function majorOf(version = ''): string | undefined {
  return /\d+/.exec(version)?.[0];
}

/** A package need not export its manifest, so it is looked for where Node looks for the package. */
function installedVersion(name: string): string | undefined {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, 'package.json')).find(existsSync);
  return manifest && JSON.parse(readFileSync(manifest, 'utf8')).version;
}

/** They must go where taskrun is: in its project, or among the global packages, which have no project. */
function howToInstall(packages: string): string {
  const [project = PACKAGE_DIR] = PACKAGE_DIR.split(`${sep}node_modules${sep}`);
  if (!existsSync(join(project, 'package.json'))) return `Run:\n  npm install --global ${packages}`;
  const [, add = 'npm install'] =
    Object.entries(ADD_BY_LOCK_FILE).find(([file]) => existsSync(join(project, file))) ?? [];
  return `In ${project}, run:\n  ${add} ${packages}`;
}
