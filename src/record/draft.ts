// The spec for a recording so far.
import type { JsonObject } from '../core/json.js';
import type { LoggedRequest, RequestLogView } from '../core/requests/log.js';
import { refusedWrites, writesIn } from '../core/requests/refused-writes.js';
import type { Proposal } from './proposal.js';
import { draftOf, isAction, type Step } from './recording.js';
import type { DraftSpec, DraftStep } from './spec-text.js';

/** The step that each request of the site's goes back to. */
function byStep(requests: LoggedRequest[], steps: Step[]): Map<Step, LoggedRequest> {
  const actions = steps.filter(isAction);
  return new Map(
    requests.flatMap((request) => {
      const began = request.cause?.origin ?? request.startedAt;
      const step = request.cause?.isFromLoop ? undefined : actions.findLast(({ at }) => at <= began);
      return step ? [[step, request] as const] : [];
    }),
  );
}

export const writesOf = (steps: Step[], log: RequestLogView) => byStep(writesIn(log), steps);

function withKeys({ written, remark }: DraftStep, keys: JsonObject, more?: string): DraftStep {
  const own = typeof written === 'string' ? { [written]: true } : (written as JsonObject);
  return { written: { ...own, ...keys }, remark: remark ?? more };
}

/** `kept` are checks that hold after a reload. */
export function draftSpec(
  head: JsonObject,
  steps: Step[],
  log: RequestLogView,
  proposal: Proposal | undefined,
  kept: JsonObject[] = [],
): DraftSpec {
  const { appeared = [], gone = [], notice, landmark = { url: ':' } } = proposal ?? {};
  // The checks that the person added last are what "done" means.
  const end = kept.length > 0 ? steps.length : steps.findLastIndex(({ verb }) => verb !== 'expect') + 1;
  const own = [
    ...steps.slice(end).flatMap(({ check }) => (check ? [check] : [])),
    ...steps.flatMap(({ accept }) => (accept ? [accept] : [])),
  ];
  const changes =
    kept.length > 0 ? kept : [...appeared.map((see) => ({ see })), ...gone.map((notSee) => ({ notSee }))];
  const isFinal = notice && kept.length === 0 && notice.step === steps.findLast(isAction);
  const checks: JsonObject[] = [...own, ...changes, ...(isFinal ? [{ see: notice.text }] : [])];
  const accept = [...new Map(checks.map((check) => [JSON.stringify(check), check])).values()];

  const refused = byStep(refusedWrites(log), steps);
  const drafts = steps.slice(0, end).map((step) => {
    const request = refused.get(step);
    if (!request)
      return step === notice?.step && !isFinal
        ? withKeys(draftOf(step), { expect: { see: notice.text } })
        : draftOf(step);
    return {
      ...draftOf(step),
      remark: `The site refused ${request.method} ${request.url.pathname}, so a run fails here. If that is meant, add "status: ${request.status && request.status >= 400 ? request.status : 'refused'}".`,
    };
  });
  const reload =
    kept.length > 0 ? [{ written: 'reload', remark: 'What shows after a reload was kept by the site.' }] : [];
  const isWeak = accept.length === 0 && !notice && steps.some(isAction);
  const remarks = isWeak
    ? ['Nothing on the last page showed what the job had changed. Add a check for that to "accept".']
    : [];
  return { remarks, head, steps: [...drafts, ...reload], accept: accept.length > 0 ? accept : [landmark] };
}
