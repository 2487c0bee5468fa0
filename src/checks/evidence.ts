// What a judge is shown.
import type { Json } from '../core/json.js';
import { hasPhrase } from '../core/text.js';
import type { Evidence } from '../core/verdict.js';
import type { CheckContext } from './definition.js';

/** A line per value, with no escapes, so that a model can quote it as it stands. */
function dataLines(value: Json, path: string): string[] {
  if (typeof value !== 'object' || value === null) return [`${path}: ${value ?? '(nothing)'}`];
  const entries = Object.entries(value);
  if (entries.length === 0 && path) return [`${path}: (empty)`];
  return entries.flatMap(([key, item]) =>
    dataLines(item, Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key),
  );
}

export async function pageEvidence({ browser: { tab }, scope, deadline }: CheckContext): Promise<Evidence[]> {
  const [page, controls] = await Promise.all([tab.text(deadline), tab.callAll(deadline, 'controlStates')]);
  return [
    { label: 'Page text', text: page },
    { label: 'Form controls', text: controls.flat().join('\n') },
    { label: 'Extracted data', text: dataLines(scope.data, '').join('\n') },
  ];
}

/** The page as lines that can be compared with a later look. */
export async function pageLines({
  browser: { tab },
  deadline,
}: Pick<CheckContext, 'browser' | 'deadline'>): Promise<string[]> {
  const [text, controls] = await Promise.all([tab.text(deadline), tab.callAll(deadline, 'controlStates')]);
  const address = tab.page.url().replace(/^https?:\/\/[^/]*|^file:.*\//, '');
  return [`Address: ${address}`, ...text.split('\n'), ...controls.flat()];
}

/** The fields that a form has marked as wrong, with the browser's or the page's reason. */
export async function refusedFields({
  browser: { tab },
  deadline,
}: Pick<CheckContext, 'browser' | 'deadline'>): Promise<string[]> {
  return (await tab.callAll(deadline, 'refusals')).flat();
}

/** The lines that `lines` has more often than `others`. */
function extraLines(lines: string[], others: string[], longest: number): string {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  const kept = lines.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
  // A whole new page says at its top whether it is the right one.
  const text = kept.join('\n');
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

export function changes(before: string[], after: string[], longest: number): Evidence[] {
  const evidence = [
    { label: 'New on the page', text: extraLines(after, before, longest) },
    { label: 'Gone from the page', text: extraLines(before, after, longest) },
  ].filter(({ text }) => text.trim() !== '');
  // As a label it cannot be quoted: a click that changes nothing visible may well have worked.
  return evidence.length > 0 ? evidence : [{ label: 'Nothing on the page changed', text: '' }];
}

/**
 * What shows that a planned task was done: only what has changed since `start`, and never the page's own
 * statement of the task. What has gone counts only on the same page, since leaving a page proves nothing.
 */
export async function progressEvidence(
  start: string[],
  task: string,
  context: CheckContext,
): Promise<Evidence[]> {
  const now = (await pageLines(context)).filter((line) => !hasPhrase(line, task));
  const before = start.filter((line) => !hasPhrase(line, task));
  const refused = await refusedFields(context);
  return [
    { label: 'New on the page', text: extraLines(now, before, Infinity) },
    { label: 'Gone from the page', text: now[0] === before[0] ? extraLines(before, now, 1000) : '' },
    { label: 'Refused by the form', text: refused.join('\n') },
    { label: 'Extracted data', text: dataLines(context.scope.data, '').join('\n') },
  ];
}
