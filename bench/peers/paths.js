import { fileURLToPath } from 'node:url';

/** A path relative to this folder. */
export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const TASKRUN = here('../../dist/cli/main.js');
export const VENV = here('.cache/venv');
export const PYTHON = here(
  `.cache/venv/${process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python'}`,
);
