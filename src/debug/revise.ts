// Carries what has been done over to an edited list of steps. No action that has run becomes one to do.

import { diffArrays } from 'diff';
import type { Step } from '../core/step.js';
import { childrenOf, type Entry, hasRun } from './entry.js';

/** One list of steps, part of the way through. */
export interface Progress {
  entries: Entry[];
  /** Steps that have run and are not in the list: deleted, or typed. They may come into it with a later save. */
  absent: Entry[];
}

/** Why a step of the edited list will not run. */
export interface Remark {
  step: Step;
  why: 'edited' | 'behind' | 'begun' | 'moved' | 'typed';
}

export interface Revision extends Progress {
  remarks: Remark[];
  /** Actions that are new here. One of them may be a deleted action in other words. */
  added: Step[];
}

export function revise(before: Progress, edited: Entry[]): Revision {
  const { origins, moved, absent } = match(before, edited);
  const remarks: Remark[] = [];
  const added: Step[] = [];
  const entries = edited.map((entry): Entry => {
    const { step, kind, hashes } = entry;
    const origin = origins.get(entry);
    // A later save may bring the earlier form back.
    if (origin?.kind === 'acts' && hasRun(origin) && origin.hashes.identity !== hashes.identity)
      absent.push(retired(origin));
    const isGrownBlock = childrenOf(step).length > 0 && origin?.hashes.action !== hashes.action;
    const state = origin ? stateAfterEdit(origin, entry) : 'todo';
    if (kind === 'acts' && state === 'todo' && (!origin || isGrownBlock)) added.push(step);
    if (!origin || state === 'todo') return entry;
    if (state === 'running') {
      const isSame = origin.hashes.identity === hashes.identity && origin.hashes.checks === hashes.checks;
      if (!isSame) remarks.push({ step, why: 'begun' });
    } else if (origin.hashes.action !== hashes.action) remarks.push({ step, why: 'edited' });
    else if (moved.has(entry) && kind !== 'reads')
      remarks.push({ step, why: origin.isTyped ? 'typed' : 'moved' });
    return origin.hasPaged ? { ...entry, state, kind: 'acts', hasPaged: true } : { ...entry, state };
  });

  const ranAfter = (index: number) => entries.filter((entry, at) => at > index && hasRun(entry));
  let isAfterChange = false;
  for (const [index, entry] of entries.entries()) {
    const { state, kind, step } = entry;
    if (state === 'todo' || state === 'unchecked') {
      const later = ranAfter(index).filter((each) => !moved.has(edited[entries.indexOf(each)] as Entry));
      if (isStillInPlace(entry, later)) {
        isAfterChange = true;
        continue;
      }
      entries[index] = { ...entry, state: state === 'todo' ? 'skipped' : 'done' };
      remarks.push({ step, why: 'behind' });
    } else if (state === 'done' && kind === 'reads' && (isAfterChange || step.verb === 'accept')) {
      // What it read may be about to change.
      if (isStillInPlace(entry, ranAfter(index))) entries[index] = { ...entry, state: 'todo' };
    }
  }
  return { entries, absent, remarks, added };
}

/** Whether the page is still the one that the step is meant for, and the step would undo nothing that came `later`. */
function isStillInPlace({ kind, state }: Entry, later: Entry[]): boolean {
  const isGentle = kind === 'reads' || kind === 'sets' || state === 'unchecked';
  return later.every(
    (each) => each.state !== 'running' && (each.kind === 'reads' || (isGentle && each.kind === 'sets')),
  );
}

function stateAfterEdit(
  { state, kind, hasPaged, hashes: was }: Entry,
  { step, hashes }: Entry,
): Entry['state'] {
  if (state === 'todo' || state === 'running') return state;
  if (state === 'skipped') return was.whole === hashes.whole ? state : 'todo';
  if (was.action !== hashes.action) {
    // Another value or address is another step. But other words for a click may well mean the same button.
    if (kind === 'sets' || kind === 'moves' || (kind === 'reads' && !hasPaged && state !== 'stuck'))
      return 'todo';
    return state === 'done' ? 'done' : 'stuck';
  }
  if (state === 'stuck' || was.checks === hashes.checks) return state;
  return step.expect ? 'unchecked' : 'done';
}

/** Finds the earlier form of each step: the same step in its place, then elsewhere, then another in its place. */
function match(before: Progress, edited: Entry[]) {
  const origins = new Map<Entry, Entry>();
  const unclaimed = new Set([...before.entries, ...before.absent]);
  const claim = (entry: Entry, origin: Entry | undefined) => {
    if (origin) origins.set(entry, origin);
    return origin !== undefined && unclaimed.delete(origin);
  };
  const identities = (entries: Entry[]) => entries.map(({ hashes }) => hashes.identity);

  const [olds, news] = [[...before.entries], [...edited]];
  const gaps = [{ removed: [] as Entry[], added: [] as Entry[] }];
  for (const { added, removed, count } of diffArrays(identities(olds), identities(news))) {
    if (added) gaps.at(-1)?.added.push(...news.splice(0, count));
    else if (removed) gaps.at(-1)?.removed.push(...olds.splice(0, count));
    else {
      for (const entry of news.splice(0, count)) claim(entry, olds.shift());
      gaps.push({ removed: [], added: [] });
    }
  }

  // Of identical steps, those that have run must be the ones that are kept.
  const moved = new Set<Entry>();
  for (const entry of edited) {
    if (origins.has(entry) && origins.get(entry)?.state !== 'todo') continue;
    const isTwin = (each: Entry) =>
      hasRun(each) && each.hashes.identity === entry.hashes.identity && !(each.isTyped && origins.has(entry));
    if (claim(entry, [...unclaimed].find(isTwin))) moved.add(entry);
  }
  for (const { removed, added } of gaps) {
    for (const entry of added.filter((each) => !origins.has(each))) {
      const isAlike = (each: Entry) => unclaimed.has(each) && each.step.verb === entry.step.verb;
      const alike = removed.filter(isAlike);
      const rivals = added.filter((each) => !origins.has(each) && each.step.verb === entry.step.verb);
      // Of an action that has run and one that has not, nobody can tell which was edited and which deleted.
      const isUnclear = entry.kind === 'acts' && alike.length > rivals.length && alike.some(hasRun);
      if (!isUnclear) claim(entry, alike[0]);
    }
  }
  return { origins, moved, absent: [...unclaimed].filter(hasRun).map(retired) };
}

/** A block that has left the list cannot go on with its rounds. */
function retired(entry: Entry): Entry {
  return entry.state === 'running' ? { ...entry, state: 'stuck' } : entry;
}
