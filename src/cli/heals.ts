// Writes the lock file's healed targets into the text of the specs.

import { readFileSync } from 'node:fs';
import { markedEncoding } from '../core/files/encoding.js';
import { groupedBy } from '../core/group.js';
import { formatPosition } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import type { WrittenEntry } from '../core/target.js';
import { Lock } from '../lock/index.js';
import { addEntries } from '../spec/add-entries.js';

interface HealedFile {
  file: string;
  before: string;
  after: string;
  /** The new text, encoded as the old was. */
  bytes: Buffer;
  heals: number;
  /** Heals that have to be written by hand. */
  left: Heal[];
}

interface Heal {
  step: Step;
  found: WrittenEntry[];
}

function healFile(file: string, heals: Heal[]): HealedFile {
  const stored = readFileSync(file);
  const mark = markedEncoding(stored);
  const encoding = mark?.startsWith('utf-16') ? 'utf16le' : 'utf8';
  const ordered = (bytes: Buffer) => (mark === 'utf-16be' ? bytes.swap16() : bytes);
  const whole = ordered(stored).toString(encoding);
  const before = whole.replace(/^\ufeff/, '');

  let after = before;
  const left: Heal[] = [];
  // From the end of the file, so that an edit does not move the positions of the remaining ones.
  const lastFirst = ({ step: a }: Heal, { step: b }: Heal) =>
    b.at.line - a.at.line || b.at.column - a.at.column;
  for (const heal of heals.toSorted(lastFirst)) {
    const edited = addEntries(after, heal.step.verb, heal.step.at, heal.found);
    if (edited === undefined) left.unshift(heal);
    after = edited ?? after;
  }
  const bytes = ordered(Buffer.from(whole.slice(0, whole.length - before.length) + after, encoding));
  return { file, before, after, bytes, heals: heals.length - left.length, left };
}

export async function healedFiles(specs: Spec[]): Promise<HealedFile[]> {
  // Two specs may have healed the same step of a sub-flow.
  const heals = new Map<string, Heal>();
  for (const spec of specs) {
    for (const heal of (await Lock.open(spec.file)).heals(spec))
      heals.set(formatPosition(heal.step.at), heal);
  }
  const byFile = groupedBy(heals.values(), ({ step }) => step.at.file);
  return [...byFile].map(([file, own]) => healFile(file, own));
}
