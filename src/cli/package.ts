import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that taskrun is installed in. */
export const PACKAGE_DIR = fileURLToPath(new URL('../..', import.meta.url));

export const MANIFEST: { version: string; description: string; engines: { node: string } } = JSON.parse(
  readFileSync(join(PACKAGE_DIR, 'package.json'), 'utf8'),
);
