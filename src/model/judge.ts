import { TaskError } from '../core/errors.js';
import type { Evidence, Question, Verdict } from '../core/verdict.js';
import { vocabulary } from '../core/words/index.js';
import { judgePrompt, type Opinion } from './judge-prompt.js';
import { splitEvidence } from './parts.js';
import { findQuote } from './quote.js';
import type { TaskModel } from './task-model.js';

const LEAST_ROOM = 300;

/** Asks whether the evidence bears the claim out. Evidence too long for one call is read whole, in parts. */
export async function judge(model: TaskModel, question: Question): Promise<Verdict> {
  // Before splitting, so that no secret is cut in two and missed.
  const evidence = question.evidence.map(({ label, text }) => ({
    label: model.redact(label),
    text: model.redact(text),
  }));
  const room = model.roomIn(judgePrompt(question, [], [1, 1]));
  if (room < LEAST_ROOM) {
    const advice = 'Shorten it, or raise model.contextTokens in the config.';
    throw new TaskError('MODEL_BUDGET', `The claim leaves the model no room to read the evidence. ${advice}`);
  }
  const parts = splitEvidence(evidence, room).map((shown, index, { length }) => ({
    shown,
    prompt: judgePrompt(question, shown, length > 1 ? [index + 1, length] : undefined),
  }));
  model.requireBudget(parts.map(({ prompt }) => prompt));

  const verdicts: Verdict[] = [];
  for (const { shown, prompt } of parts) {
    const verdict = ground(model, await model.ask(prompt), shown, evidence);
    if (refutes(verdict)) return verdict;
    verdicts.push(verdict);
  }
  return verdicts.reduce((best, next) => (rank(next, question) > rank(best, question) ? next : best));
}

/** A yes counts only with a quote that was found, unless a screenshot was judged. */
export function holds(
  { answer, quote }: Pick<Verdict, 'answer' | 'quote'>,
  { image }: Pick<Question, 'image'>,
): boolean {
  return answer === 'yes' && (quote !== undefined || image !== undefined);
}

/** A no with a quote that was found: the only verdict that fails a step which nobody asked to verify. */
export function refutes({ answer, quote }: Pick<Verdict, 'answer' | 'quote'>): boolean {
  return answer === 'no' && quote !== undefined;
}

function ground(model: TaskModel, opinion: Opinion, shown: Evidence[], whole: Evidence[]): Verdict {
  const reason = model.redact(opinion.reason);
  const answer = opinion.answer === 'yes' && vocabulary.has('denial', reason) ? 'unsure' : opinion.answer;
  if (!opinion.quote) return { answer, reason };
  // The edge of a part can pass for the end of a word or a line, so the whole has the last say.
  const quote = findQuote(opinion.quote, shown) && findQuote(opinion.quote, whole);
  return quote ? { answer, reason, quote } : { answer, reason, claimedQuote: model.redact(opinion.quote) };
}

/**
 * Which part speaks for the whole. A no that points at something outranks a yes, even when it
 * misquotes. A bare no is how models say that their part does not mention it.
 */
function rank(verdict: Verdict, question: Question): number {
  if (verdict.answer === 'no' && (verdict.claimedQuote || question.image)) return 4;
  if (holds(verdict, question)) return 3;
  return { yes: 2, no: 1, unsure: 0 }[verdict.answer];
}
