import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { messageOf, UsageError } from '../core/errors.js';
import { decodeUnicode } from '../core/files/encoding.js';
import { code, nearest, sentences } from './wording.js';

export const LARGEST_FILE = 1024 * 1024;
export const YAML_ENDING = /\.ya?ml$/i;

/** A path as messages and reports show it. */
export function shownPath(cwd: string, path: string): string {
  return relative(cwd, path).split(sep).join('/') || '.';
}

/** Undefined for whatever cannot be reached, a path through a file included. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The message for a path that leads nowhere, with the YAML file beside it that may have been meant. */
export function noSuchFile(typed: string, file: string): string {
  const name = basename(file);
  const siblings = namesIn(dirname(file)).filter((each) => YAML_ENDING.test(each));
  const near = nearest(name, siblings) ?? nearest(`${name}.yaml`, siblings);
  return sentences(`There is no file ${code(typed)}.`, near && `Did you mean ${code(near)}?`);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The text of a file that a person wrote, with `\n` line ends. Throws a UsageError that names it as `shown`. */
export function readText(file: string, shown: string): string {
  const text = decodeUnicode(readBytes(file, shown));
  if (text === undefined || text.includes('\0')) {
    throw new UsageError(`${shown} is not UTF-8 text. Save it again with the encoding set to UTF-8.`);
  }
  return text.replace(/\r\n?/g, '\n');
}

function readBytes(file: string, shown: string): Buffer {
  if ((statOf(file)?.size ?? 0) > LARGEST_FILE) {
    throw new UsageError(`${shown} is larger than the limit of 1 MB. Split it into smaller files.`);
  }
  try {
    return readFileSync(file);
  } catch (error) {
    const denied = (error as NodeJS.ErrnoException).code === 'EACCES';
    throw new UsageError(`${shown} cannot be read: ${denied ? 'permission denied' : messageOf(error)}.`);
  }
}
