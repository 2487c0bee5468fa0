// Node's end of the script that runs in every frame.

import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { Frame } from 'playwright';
import { type Deadline, raced, TIMED_OUT } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { builtFile } from '../../core/package.js';
import { decodeMessage, encodeMessage } from '../../core/page-message.js';
import { execPattern } from '../../core/values/pattern.js';
import { MIN_PAGE_CALL_MS } from '../../core/waits/steps.js';
import type { PageApi } from '../../injected/api.js';
import type { Call, Reply } from '../../injected/main.js';
import type { PatternAnswer } from '../../injected/targets/match.js';
import { DevTools } from '../chromium/devtools.js';
import { asCrash, Gone, isDocumentGone } from './errors.js';

export type CallResult<K extends keyof PageApi> = Awaited<ReturnType<PageApi[K]>>;

/** Text that changes between a question about a pattern and its answer could be asked about for ever. */
const MOST_ROUNDS = 10;

let source: string | undefined;

function injectedSource(): string {
  source ??= readFileSync(builtFile('injected.js'), 'utf8');
  return source;
}

/** For every new document, except the blank one that a tab has between two tasks. */
export function initScript(): string {
  return `if (location.href !== 'about:blank' || window !== top || opener) {${injectedSource()}\n}`;
}

/** Waits for something that only the page's main thread can finish. */
export async function unlessFrozen<T>(work: Promise<T>, deadline: Deadline): Promise<T> {
  const outcome = await raced(work, Math.max(deadline.left, MIN_PAGE_CALL_MS), deadline.signal).catch(
    (error) => {
      throw asCrash(error) ?? (isDocumentGone(error) ? new Gone() : error);
    },
  );
  if (outcome !== TIMED_OUT) return outcome;
  throw new TaskError('PAGE_FROZEN', 'The page has frozen: a script on it keeps it from responding.');
}

export async function callFrame<K extends keyof PageApi>(
  frame: Frame,
  deadline: Deadline,
  name: K,
  ...args: Parameters<PageApi[K]>
): Promise<CallResult<K>> {
  const answers: PatternAnswer[] = [];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const reply = await unlessFrozen(send(frame, [name, args, answers]), deadline);
    // Init scripts miss a few documents, such as one that a script wrote into a blank frame.
    if (!reply) await unlessFrozen(frame.evaluate(injectedSource()), deadline);
    else if ('gone' in reply) throw new Gone();
    else if ('badSelector' in reply) throw new TaskError('BAD_SELECTOR', reply.badSelector);
    else if ('fault' in reply) throw new Error(`${name} failed in the page: ${reply.fault}`);
    else if (!('questions' in reply)) return reply.value as CallResult<K>;
    else
      for (const [pattern, text] of reply.questions)
        answers.push([pattern, text, !!execPattern(pattern, text)]);
  }
  throw new Gone();
}

type WaitingCall = {
  [K in keyof PageApi]: Extract<ReturnType<PageApi[K]>, Promise<unknown>> extends never ? never : K;
}[keyof PageApi];

/**
 * These answer later, and an action's reply could be lost with its document while it waits for theirs. So they go
 * only with their own kind, unless no action is ever under way beside them.
 */
const GOES_APART: Partial<Record<keyof PageApi, boolean>> = {
  activity: true,
  endsAsStated: true,
  fastForward: true,
  listEdges: true,
  mayTryAgain: true,
  pause: true,
  pickIfReady: true,
  prepareClick: true,
  scrollList: true,
  scrollRows: true,
  showLazyImage: true,
  traffic: true,
  visitEnd: true,
  fateOfTyped: false,
} satisfies Record<WaitingCall, boolean>;

/** The calls to each frame that are about to go. */
const batches = new WeakMap<Frame, { kind: string; calls: string[]; replies: Promise<Reply[]> }>();

/** Calls that are made together, as for the fields of one `extract`, go as one message. */
async function send(frame: Frame, call: Call): Promise<Reply | undefined> {
  const handles: unknown[] = [];
  const encoded = encodeMessage(call, handles);
  // A handle that has gone stale would fail the others too.
  if (handles.length > 0) return (await sendAll(frame, [encoded], handles))[0];
  let batch = batches.get(frame);
  const kind = GOES_APART[call[0]] ? call[0] : 'at once';
  if (batch?.kind !== kind) {
    const calls: string[] = [];
    const replies = setImmediate().then(() => {
      batches.delete(frame);
      return sendAll(frame, calls);
    });
    batch = { kind, calls, replies };
    batches.set(frame, batch);
  }
  const index = batch.calls.push(encoded) - 1;
  return (await batch.replies)[index];
}

/** Gives no replies if the frame does not have the script. */
async function sendAll(frame: Frame, calls: string[], handles: unknown[] = []): Promise<Reply[]> {
  const message = `[${calls.join()}]`;
  const devTools = handles.length === 0 && !frame.parentFrame() && DevTools.of(frame.page());
  const text = await (devTools
    ? devTools.evaluate(`window.__taskrun?.call(${JSON.stringify(message)})`)
    : frame.evaluate((given) => window.__taskrun?.call(given.message, given.handles), { message, handles }));
  return typeof text === 'string' ? (decodeMessage(text) as Reply[]) : [];
}
