// Which of this machine's files a spec may reach when someone else, a caller of the service, has a say in it.

import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Template } from '../values/template.js';
import { hasValues } from '../values/template.js';

export interface Confinement {
  /** The served folder, absolute. */
  folder: string;
  callerWrote: 'nothing' | 'vars' | 'all';
  /** Real paths of the row files that have secret columns. */
  secretFiles?: string[];
}

/** Specs, configs and their locks may hold passwords. */
const PROJECT_FILE = /\.(ya?ml|lock\.json)$/i;

/** With every link followed, as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** Hidden names such as `.env`, `.git` and `.taskrun` count as outside, and so does where a link leads. */
export function isInside(folder: string, path: string): boolean {
  const holds = (way: string) => !isAbsolute(way) && !way.split(sep).some((name) => name.startsWith('.'));
  return holds(relative(folder, path)) && holds(relative(realPath(folder), realPath(path)));
}

/** The same words whether or not the file exists. */
export function whyOutOfReach(confinement: Confinement | undefined, file: string): string | undefined {
  if (!confinement || isInside(confinement.folder, file)) return undefined;
  return 'This path is hidden, or leads outside the served folder. The service reaches no such file.';
}

function isCallers({ callerWrote }: Confinement, written: Template): boolean {
  return callerWrote === 'all' || (callerWrote === 'vars' && hasValues(written));
}

/** Whether a caller may be given the file's whole content. */
export function isShareable(confinement: Confinement, file: string): boolean {
  if (!isInside(confinement.folder, file)) return false;
  const real = realPath(file);
  return !PROJECT_FILE.test(real) && !confinement.secretFiles?.includes(real);
}

export function whyNotUpload(
  confinement: Confinement | undefined,
  written: Template,
  file: string,
): string | undefined {
  const isWithheld = confinement && isCallers(confinement, written) && !isShareable(confinement, file);
  const why = 'A caller cannot upload YAML, a lock or rows with a secret column, which may hold credentials.';
  return whyOutOfReach(confinement, file) ?? (isWithheld ? why : undefined);
}

export function whyNotOpen(
  confinement: Confinement | undefined,
  written: Template,
  url: string,
): string | undefined {
  if (!confinement || /^(https?:|data:|about:blank$)/i.test(url)) return undefined;
  const isOwnersFile = /^file:\/\/\//.test(url) && !isCallers(confinement, written.replace(/[?#].*/s, ''));
  if (isOwnersFile) return whyOutOfReach(confinement, fileURLToPath(url));
  return 'A caller of the service can open only web addresses. Write one that starts with http:// or https://.';
}
