// Says what a slow step is waiting for. It never calls into the page, so it cannot change what the step sees.

import { labelOf } from '../checks/evaluate.js';
import type { Phase } from '../core/results.js';
import { describeTarget } from '../core/target.js';
import { clip, quoted } from '../core/text.js';
import { LONG_WAIT_MS, WAIT_NOTICE_MS } from '../core/waits/debugging.js';
import type { RunningStep } from './step-context.js';

/** Tells the task whenever the answer changes, and again when the wait has become long. Returns how to stop. */
export function tellWaits(running: RunningStep, phase: Phase): () => void {
  const { task, record, deadline } = running;
  const { id, name, phases } = record.result;
  const began = performance.now() - phases.reduce((sum, { ms }) => sum + ms, 0);
  let told = { waitsFor: '', ms: 0 };
  const timer = setInterval(() => {
    const [waitsFor, ms] = [describeWait(running, phase), Math.round(performance.now() - began)];
    const isNews = waitsFor !== told.waitsFor || (ms >= LONG_WAIT_MS && told.ms < LONG_WAIT_MS);
    if (!waitsFor || !isNews || deadline.signal.aborted) return;
    told = { waitsFor, ms };
    task.onWait?.({ id, name, ...told });
  }, WAIT_NOTICE_MS).unref();
  return () => clearInterval(timer);
}

function describeWait(running: RunningStep, phase: Phase): string {
  const own = running.scope.label(ownCondition(running, phase) ?? '');
  const work = running.browser.tab.settler.knownWork(Date.now() - WAIT_NOTICE_MS).join('; ');
  if (!work) return clip(own);
  return own ? `${clip(own)} (the page is busy: ${work})` : `the page to finish: ${work}`;
}

function ownCondition({ step, verb, spec }: RunningStep, phase: Phase): string | undefined {
  const wanted = verb.target?.(step.args);
  const target = wanted && quoted(describeTarget(wanted.target));
  if (phase === 'locate') return `${target} to appear`;
  if (phase === 'act' && target) return `${target} to respond`;
  const own = step.verb === 'accept' ? spec.accept : verb.checks?.(step.args, step.at);
  const checks = { guard: step.if, act: own, settle: undefined, verify: step.expect }[phase];
  if (checks?.length) return `${checks.length > 1 ? 'the checks' : 'the check'} ${labelOf(checks)}`;
  return phase === 'act' && verb.waits ? 'its condition' : undefined;
}
