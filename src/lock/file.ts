import { randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { EnvironmentError, messageOf, UsageError } from '../core/errors.js';
import { isRecord, type Json } from '../core/json.js';

const VERSION = 1;

export type StoredVerdict = {
  /** A hash of the claim with its values filled in, and of all that the model was shown. */
  evidence: string;
  answer: 'yes' | 'no';
  /** Where the quote is in the evidence, as `offset+length`. */
  quote?: string;
};

export interface Sections {
  /** By the claim as written; oldest first. */
  verdicts: Map<string, StoredVerdict[]>;
  /** The name of each verified step, by its key. */
  verified: Map<string, string>;
}

/** A file that is not there is an empty lock. */
export async function readLock(file: string): Promise<Sections> {
  const refuse = (problem: string) => new UsageError(`${relative('.', file)} ${problem}`);
  const afresh = 'delete it: the next passing run writes it again.';
  let text: string;
  try {
    text = new TextDecoder().decode(await readFile(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT')
      return { verdicts: new Map(), verified: new Map() };
    throw refuse(`cannot be read: ${messageOf(error)}`);
  }
  if (/^(<{7}|>{7})/m.test(text)) throw refuse(`has a merge conflict. Keep either side, or ${afresh}`);

  let json: Json;
  try {
    json = JSON.parse(text);
  } catch {
    throw refuse(`is not valid JSON. Restore it, or ${afresh}`);
  }
  const { version, verdicts = {}, verified = {} } = isRecord(json) ? json : {};
  if (typeof version === 'number' && version > VERSION) {
    throw refuse(
      `has format version ${version}, and this taskrun reads ${VERSION}. Update taskrun, or ${afresh}`,
    );
  }
  const sections = {
    verdicts: mapOf(verdicts, isVerdictList),
    verified: mapOf(verified, (name) => typeof name === 'string'),
  };
  if (version !== VERSION || !sections.verdicts || !sections.verified) {
    throw refuse(`is not a lock file as taskrun writes it. Restore it, or ${afresh}`);
  }
  return { verdicts: sections.verdicts, verified: sections.verified };
}

/** Replaces the file in one step, or removes it when there is nothing to keep. */
export async function writeLock(file: string, sections: Sections): Promise<void> {
  const temporary = `${file}.${randomUUID()}.tmp`;
  try {
    if (!sections.verdicts.size && !sections.verified.size) return await rm(file, { force: true });
    await writeFile(temporary, formatLock(sections), { flush: true });
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true });
    throw new EnvironmentError(
      `Could not write ${relative('.', file)}: ${messageOf(error)}. Use --frozen to write no lock.`,
    );
  }
}

export function formatLock({ verdicts, verified }: Sections): string {
  const sorted = <T>(section: Map<string, T>) =>
    section.size ? Object.fromEntries([...section].sort(([a], [b]) => (a < b ? -1 : 1))) : undefined;
  return `${JSON.stringify({ version: VERSION, verdicts: sorted(verdicts), verified: sorted(verified) }, null, 2)}\n`;
}

function mapOf<T extends Json>(
  section: Json,
  isEntry: (value: Json) => value is T,
): Map<string, T> | undefined {
  if (!isRecord(section) || !Object.values(section).every(isEntry)) return undefined;
  return new Map(Object.entries(section as Record<string, T>));
}

function isVerdictList(list: Json): list is StoredVerdict[] {
  return (
    Array.isArray(list) &&
    list.every(
      (entry) =>
        isRecord(entry) &&
        typeof entry.evidence === 'string' &&
        (entry.answer === 'yes' || entry.answer === 'no') &&
        (entry.quote === undefined || typeof entry.quote === 'string'),
    )
  );
}
