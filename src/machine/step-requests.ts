import type { Entry, Log } from '../core/requests/entry.js';
import { isWrite } from '../core/requests/operations.js';
import { refusalOf } from '../core/requests/outcome.js';
import { ownEntries } from '../core/requests/own.js';
import { toResult } from '../core/requests/wording.js';
import type { StepRecord } from './step-record.js';

const MOST_LISTED = 30;

const rankOf = (entry: Entry) => (refusalOf(entry) ? 0 : 2) + (isWrite(entry) ? 0 : 1);

/** Gives each step its requests, for the reports. Of too many, refusals and writes are kept first. */
export function listRequests(records: StepRecord[], log: Log): void {
  const byStep = new Map(records.map(({ number }) => [number, [] as Entry[]]));
  const isWorthListing = (entry: Entry) => !/^(script|style)$/.test(entry.kind) || !!refusalOf(entry);
  for (const entry of ownEntries(log, isWorthListing)) byStep.get(entry.step)?.push(entry);
  for (const { number, result } of records) {
    const all = byStep.get(number) ?? [];
    if (all.length === 0) continue;
    const kept = all.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_LISTED);
    result.requests = kept.sort((a, b) => a.began - b.began).map(toResult);
    if (all.length > kept.length) result.moreRequests = all.length - kept.length;
  }
}
