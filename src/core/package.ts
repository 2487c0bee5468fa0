import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that taskrun is installed in. This file and the bundles are all two folders down. */
export const PACKAGE_DIR = fileURLToPath(new URL('../..', import.meta.url));

interface Manifest {
  version: string;
  description: string;
  engines: { node: string };
  devDependencies: Record<string, string>;
}

export const MANIFEST: Manifest = JSON.parse(readFileSync(join(PACKAGE_DIR, 'package.json'), 'utf8'));

/** A file that the build has left in `dist`. */
export function builtFile(path: string): string {
  return join(PACKAGE_DIR, 'dist', path);
}
