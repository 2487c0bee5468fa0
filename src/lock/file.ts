import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { EnvironmentError, messageOf, UsageError } from '../core/errors.js';
import { decodeUnicode } from '../core/files/encoding.js';
import { isRecord, type JsonObject, parseJson } from '../core/json.js';
import { SECTIONS, type Sections } from './sections.js';

/** Version 1 is the same without the sections that came later. */
const VERSION = 2;
const NAMES = Object.keys(SECTIONS) as (keyof Sections)[];
const LONGEST_LINE = 100;

/** A file that is not there is an empty lock. */
export async function readLock(file: string): Promise<Sections> {
  const refuse = (problem: string) => new UsageError(`${relative('.', file)} ${problem}`);
  const orDelete = 'delete it: the next passing run writes it again.';
  let text: string | undefined;
  try {
    text = decodeUnicode(await readFile(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return sectionsOf({});
    throw refuse(`cannot be read: ${messageOf(error)}`);
  }
  if (text === undefined) throw refuse(`is not UTF-8 text. Restore it, or ${orDelete}`);
  if (/^(<{7}|>{7})/m.test(text)) throw refuse(`has a merge conflict. Keep either side, or ${orDelete}`);

  const json = parseJson(text);
  if (json === undefined) throw refuse(`is not valid JSON. Restore it, or ${orDelete}`);
  const { version, ...stored } = isRecord(json) ? json : {};
  if (typeof version === 'number' && version > VERSION) {
    throw refuse(
      `has format version ${version}, and this taskrun reads ${VERSION}. Update taskrun, or ${orDelete}`,
    );
  }
  const isValid = NAMES.every((name) => {
    const section = stored[name] === undefined ? {} : stored[name];
    return isRecord(section) && Object.values(section).every(SECTIONS[name].isEntry);
  });
  if ((version !== VERSION && version !== 1) || !isValid) {
    throw refuse(`is not a lock file as taskrun writes it. Restore it, or ${orDelete}`);
  }
  return sectionsOf(stored);
}

function sectionsOf(stored: JsonObject): Sections {
  const maps = NAMES.map((name) => [name, new Map(Object.entries(stored[name] ?? {}))]);
  return Object.fromEntries(maps) as Sections;
}

/** Replaces the file in one step, or removes it when there is nothing to keep. */
export async function writeLock(file: string, sections: Sections): Promise<void> {
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    if (NAMES.every((name) => sections[name].size === 0)) return await rm(file, { force: true });
    await writeFile(temporary, formatLock(sections), { flush: true });
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true });
    throw new EnvironmentError(
      `Could not write ${relative('.', file)}: ${messageOf(error)}. Use --frozen to write no lock.`,
    );
  }
}

export function formatLock(sections: Sections): string {
  const filled = NAMES.filter((name) => sections[name].size > 0).map((name) => [
    name,
    Object.fromEntries<unknown>([...sections[name]].sort(([a], [b]) => (a < b ? -1 : 1))),
  ]);
  const text = JSON.stringify({ version: VERSION, ...Object.fromEntries(filled) }, null, 2);
  // A short list of texts reads better on one line.
  return `${text.replace(/\[\n(?: +"(?:[^"\\\n]|\\.)*",?\n)+ +\]/g, (list) => {
    const line = list.replace(/,\n +/g, ', ').replace(/\n +/g, '');
    return line.length <= LONGEST_LINE ? line : list;
  })}\n`;
}
