// The packages that only one feature needs. They are optional peers, so that other users do not wait for them.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { EnvironmentError } from '../core/errors.js';
import { MANIFEST, PACKAGE_DIR } from '../core/package.js';

const PACKAGES = {
  'The queue': ['bullmq', 'ioredis'],
  MCP: ['@modelcontextprotocol/server'],
};

const ADD_BY_LOCK_FILE = { 'pnpm-lock.yaml': 'pnpm add', 'yarn.lock': 'yarn add', 'bun.lock': 'bun add' };

/** Call this before importing the feature. If a package is missing, it throws the command that installs it. */
export function checkPackagesFor(feature: keyof typeof PACKAGES): void {
  const missing = PACKAGES[feature].filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  // Only the major version, because some shells treat `^` specially.
  const wanted = missing.map((name) => `${name}@${/\d+/.exec(MANIFEST.peerDependencies[name] ?? '')}`);
  throw new EnvironmentError(
    `${feature} needs packages that are not installed with taskrun. ${howToInstall(wanted.join(' '))}`,
  );
}

function isInstalled(name: string): boolean {
  try {
    createRequire(import.meta.url).resolve(name);
    return true;
  } catch {
    return false;
  }
}

/** They must go where taskrun is: in its project, or among the global packages, which have no project. */
function howToInstall(packages: string): string {
  const [project = PACKAGE_DIR] = PACKAGE_DIR.split(`${sep}node_modules${sep}`);
  if (!existsSync(join(project, 'package.json'))) return `Run:\n  npm install --global ${packages}`;
  const [, add = 'npm install'] =
    Object.entries(ADD_BY_LOCK_FILE).find(([file]) => existsSync(join(project, file))) ?? [];
  return `In ${project}, run:\n  ${add} ${packages}`;
}
