import { type Fingerprint, KINDS } from '../core/fingerprint.js';
import { isRecord, type Json } from '../core/json.js';
import { isWrittenTarget, type WrittenEntry } from '../core/target.js';
import type { Template } from '../core/values/template.js';

/** What passing runs know of the element that a step acts on. */
export type StoredTarget = {
  /** The step as written, for people who read the lock. */
  step: Template;
  /** What finds the element, since the step's own target does not. */
  found?: WrittenEntry[];
  /** `each run` where the model's choice cannot be locked. */
  by?: 'fingerprint' | 'model' | 'model, each run';
  element?: Fingerprint;
};

const isText = (value?: Json) => value === undefined || typeof value === 'string';
const isTexts = (value?: Json) => value === undefined || (Array.isArray(value) && value.every(isText));

export function isStoredTarget(entry: Json): boolean {
  if (!isRecord(entry) || typeof entry.step !== 'string' || !isText(entry.by)) return false;
  const { found, element } = entry;
  return (found === undefined || isWrittenTarget(found)) && (element === undefined || isFingerprint(element));
}

function isFingerprint(print: Json): boolean {
  return (
    isRecord(print) &&
    KINDS.some((kind) => kind === print.kind) &&
    [print.href, print.heading, print.page, print.title].every(isText) &&
    [print.names, print.marks, print.classes, print.row, print.form].every(isTexts)
  );
}

/** What differs between a run's tasks, or a loop's rounds, is their data and not the element's. */
export function mergeTargets(earlier: StoredTarget, later: StoredTarget): StoredTarget {
  const isHeal = later.found !== undefined && earlier.found === undefined && earlier.by !== 'model, each run';
  if (isHeal) return later;
  const differs =
    earlier.found && later.found && JSON.stringify(earlier.found) !== JSON.stringify(later.found);
  if (earlier.by === 'model, each run' || (differs && later.by === 'model')) {
    return { step: later.step, by: 'model, each run' };
  }
  const element = earlier.element && later.element && sharedBy(earlier.element, later.element);
  return differs ? { step: later.step, element } : { ...later, element };
}

/** What two fingerprints agree on. */
export function sharedBy(a: Fingerprint, b: Fingerprint): Fingerprint {
  const same = <T>(left: T, right: T) => (left === right ? left : undefined);
  const both = (left?: string[], right?: string[]) => {
    const kept = left?.filter((text) => right?.includes(text));
    return kept?.length ? kept : undefined;
  };
  return {
    kind: a.kind,
    names: a.names && b.names && a.names[0] === b.names[0] ? (both(a.names, b.names) ?? []) : undefined,
    href: same(a.href, b.href),
    marks: both(a.marks, b.marks),
    classes: both(a.classes, b.classes),
    hasTwins: a.hasTwins ?? b.hasTwins,
    row: both(a.row, b.row),
    heading: same(a.heading, b.heading),
    form: both(a.form, b.form),
    inDialog: a.inDialog ?? b.inDialog,
    page: same(a.page, b.page),
    title: same(a.title, b.title),
  };
}
