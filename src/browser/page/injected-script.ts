// Node's end of the script that runs in every frame.

import { readFileSync } from 'node:fs';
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

export function injectedSource(): string {
  source ??= readFileSync(builtFile('injected.js'), 'utf8');
  return source;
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
    const text = await unlessFrozen(send(frame, [name, args, answers]), deadline);
    const reply = typeof text === 'string' ? (decodeMessage(text) as Reply) : undefined;
    // Init scripts miss a few documents, such as one that a script wrote into a blank frame.
    if (!reply) await unlessFrozen(frame.evaluate(injectedSource()), deadline);
    else if ('gone' in reply) throw new Gone();
    else if ('badSelector' in reply) throw new TaskError('BAD_SELECTOR', reply.badSelector);
    else if (!('questions' in reply)) return reply.value as CallResult<K>;
    else
      for (const [pattern, text] of reply.questions)
        answers.push([pattern, text, !!execPattern(pattern, text)]);
  }
  throw new Gone();
}

function send(frame: Frame, call: Call): Promise<unknown> {
  const handles: unknown[] = [];
  const message = encodeMessage(call, handles);
  const devTools = handles.length === 0 && !frame.parentFrame() && DevTools.of(frame.page());
  return devTools
    ? devTools.evaluate(`window.__taskrun?.call(${JSON.stringify(message)})`)
    : frame.evaluate((given) => window.__taskrun?.call(given.message, given.handles), { message, handles });
}
