// From an element's snapshot to what the lock may keep of it, and back.

import type { ElementSnapshot, Fingerprint } from '../core/fingerprint.js';
import { bareName, isVolatile } from '../core/names/meaning.js';
import type { Template } from '../core/values/template.js';
import { hasValues, parseTemplate } from '../core/values/template.js';
import { sharedBy } from './stored-target.js';
import type { Values } from './values.js';

const LONGEST_TEXT = 120;
const CREDENTIAL = /[?&#;][\w-]*(?:token|key|sig|session|sid|auth|code|nonce|csrf|state|hash)\w*=/i;

/** Marks a value that is only part of a longer text, whose other parts are its row's data too. */
export const PART = '…';

export function readable(address: string): string {
  try {
    return decodeURIComponent(address.replaceAll('+', ' '));
  } catch {
    return address;
  }
}

/** One path for all the pages that differ only in a record's number. */
export function pageKey(path: string): string {
  return readable(path).replace(/[^/]*\d[^/]*|[^/]{24,}/g, '*');
}

export function fingerprintOf(snapshot: ElementSnapshot, values: Values): Fingerprint {
  const keep = (text = ''): Template | undefined => {
    const template = text && text.length <= LONGEST_TEXT ? values.template(text) : undefined;
    return template && !isVolatile(template) ? template : undefined;
  };
  const keepAll = (texts: string[]) => {
    const kept = [...new Set(texts.flatMap((text) => keep(text) ?? []))];
    return kept.length > 0 ? kept : undefined;
  };
  // A button called "Yes" in a task whose answer is "Yes" must not turn into "No" for the next.
  const isCoincidence = (name: Template) => /^\$\{[^}]*\}$/.test(name) && !values.used.has(name.slice(2, -1));
  const names = snapshot.names.slice(0, 3).map(bareName);
  const first = keep(names[0]);
  const href = CREDENTIAL.test(snapshot.href ?? '') ? undefined : keep(readable(snapshot.href ?? ''));
  return {
    kind: snapshot.kind,
    names:
      names.length === 0
        ? []
        : first && !isCoincidence(first)
          ? keepAll(names)?.filter((name) => !isCoincidence(name))
          : undefined,
    // A target that holds a value leads somewhere else for each value.
    href: values.used.size === 0 || hasValues(href ?? '') ? href : undefined,
    marks: keepAll(snapshot.marks),
    // Classes change with every restyling, so they are kept only where nothing else names the element.
    classes: /\p{L}{2}/u.test(names.join()) ? undefined : keepAll(snapshot.classes),
    hasTwins: snapshot.hasTwins || undefined,
    row: valuesIn(snapshot.around, values) ?? (values.used.size > 0 ? undefined : keepAll(snapshot.row)),
    heading: keep(bareName(snapshot.headings[0] ?? '')),
    form: snapshot.kind === 'submit' ? keepAll(snapshot.form) : undefined,
    inDialog: snapshot.inDialog || undefined,
    page: keep(pageKey(snapshot.page)),
    title: keep(snapshot.title),
  };
}

/** A row that shows the task's values is known by them alone. */
function valuesIn(runs: string[], values: Values): Template[] | undefined {
  const found = runs.flatMap((run) => {
    const parts = parseTemplate(values.template(run) ?? '');
    const isWhole =
      parts.every((part) => typeof part !== 'string' || !/[\p{L}\p{N}]/u.test(part)) &&
      parts.filter((part) => typeof part !== 'string').length === 1;
    return parts.flatMap((part) =>
      typeof part === 'string' ? [] : isWhole ? `\${${part.name}}` : `${PART}\${${part.name}}${PART}`,
    );
  });
  return found.length > 0 ? [...new Set(found)].slice(0, 4) : undefined;
}

/**
 * What to keep of an element that was found again. A text that has changed is dropped for good, so that
 * a page with a counter in it does not change the lock at every run. Only a new name starts over.
 */
export function reconcile(stored: Fingerprint | undefined, live: Fingerprint): Fingerprint {
  const shape = ({ kind, names }: Fingerprint) => `${kind} ${names?.[0]?.replace(/\d+/g, '0')}`;
  const isRenamed = stored?.names !== undefined && live.names !== undefined && shape(stored) !== shape(live);
  return !stored || isRenamed ? live : sharedBy(stored, live);
}

/** The fingerprint with this task's values in it; undefined if it needs one that the task lacks. */
export function filled(print: Fingerprint, values: Values): Fingerprint | undefined {
  let isComplete = true;
  const fill = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(fill);
    if (typeof value !== 'string') return value;
    const text = values.fill(value);
    isComplete &&= text !== undefined && (text.trim() !== '' || !hasValues(value));
    return text;
  };
  const result = Object.fromEntries(Object.entries(print).map(([key, value]) => [key, fill(value)]));
  return isComplete ? (result as Fingerprint) : undefined;
}
