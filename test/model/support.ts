import { onTestFinished } from 'vitest';
import type { ModelCall } from '../../src/core/events.js';
import type { Question } from '../../src/core/verdict.js';
import { judge, Model } from '../../src/model/index.js';
import { type Reply, startStandInModel } from '../support/stand-in-model.js';

export const QUOTE = 'Order 1042 is confirmed';
export const QUESTION: Question = {
  kind: 'claim',
  claim: 'The order went through',
  evidence: [{ label: 'the page', text: `Thank you!\n${QUOTE} and ships on Monday.` }],
};
export const YES = JSON.stringify({ quote: QUOTE, reason: 'It says so.', answer: 'yes' });
export const NO = JSON.stringify({ quote: QUOTE, reason: 'It does not.', answer: 'no' });

/** A run's model on a stand-in server, and a way to start tasks on it. */
export async function startRun(replies: Reply[], settings = {}) {
  const server = await startStandInModel(...replies);
  onTestFinished(server.close);
  const model = new Model({ ...server.settings, ...settings });
  const calls: ModelCall[] = [];
  const task = ({
    limits = {},
    signal = new AbortController().signal,
    redact = (text: string) => text,
    pause = (wait) => wait(),
  } = {}) =>
    model.forTask({
      limits: { step: 1000, task: 1000, modelCalls: 50, ...limits },
      signal,
      redact,
      pause,
      onCall: (call) => calls.push(call),
    });
  const ask = (question: Partial<Question> = {}, on = task()) => judge(on, { ...QUESTION, ...question });
  return { server, requests: server.requests, calls, task, ask };
}
