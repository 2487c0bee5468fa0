// Puts the likely cause of a failure before it: a request that the site refused, or a notice that came up.

import { Deadline } from '../core/deadline.js';
import { type ErrorCode, TaskError } from '../core/errors.js';
import type { LoggedRequest } from '../core/requests/log.js';
import { describeRequest, nameOf } from '../core/requests/messages.js';
import { pendingWrites } from '../core/requests/refused-writes.js';
import { clip, quoted } from '../core/text.js';
import type { PageContext, StepContext } from '../steps/context.js';

/** Errors which say that the page is wrong, but not why. */
const SYMPTOMS: ErrorCode[] = [
  'CHECK_FAILED',
  'TARGET_NOT_FOUND',
  'TARGET_COVERED',
  'ACTION_FAILED',
  'TIMEOUT',
  'NOT_SETTLED',
  'REPEAT_LIMIT',
  'BAD_VALUE',
];

/** `takeRefused` returns the error for a refused write that has not failed a step yet. */
export async function explainFailure(
  error: unknown,
  context: StepContext,
  takeRefused: () => TaskError | undefined,
): Promise<unknown> {
  if (!(error instanceof TaskError) || context.deadline.signal.aborted) return error;
  const refusal = error.code === 'BROWSER_ERROR' ? undefined : takeRefused();
  if (refusal)
    return new TaskError(refusal.code, `${refusal.message}\nAfter that: ${error.message}`, refusal.details);
  if (!SYMPTOMS.includes(error.code) || context.step.optional) return error;
  // If the page cannot be read, the error stays as it is.
  const causes = await causesOf(error, context).catch(() => []);
  return new TaskError(error.code, [...causes, error.message].join('\n'), error.details);
}

async function causesOf({ message }: TaskError, { browser, deadline }: PageContext): Promise<string[]> {
  const { tab, requests } = browser;
  const action = requests.actions.at(-1);
  const refused = await tab.requests.refusedReads();
  const isRelevant = ({ status = 500, action: id }: LoggedRequest) =>
    status >= 500 || status < 400 || id === action?.id;
  const request =
    pendingWrites(requests)[0] ??
    refused.findLast(({ status }) => status !== 404 && status !== 401) ??
    refused.findLast(isRelevant);
  const noWait = new Deadline(0, deadline.signal);
  const notices =
    action?.isInput && !tab.navigation.pending
      ? await tab.callAll(noWait, 'noticeSince', action.startedAt)
      : [];
  const notice = notices.find(Boolean);
  return [
    ...(request && !message.includes(nameOf(request)) ? [`${describeRequest(request)}.`] : []),
    ...(notice && !message.includes(`"${clip(notice)}"`) ? [`The page said ${quoted(notice)}.`] : []),
  ];
}
