import { isRecord, type Json } from '../../core/json.js';
import type { Failure, StepResult } from '../../core/results.js';

/** A page's steps so far, as a spec would write them. */
export class Recording {
  readonly steps: Json[] = [];
  /** Why a replay may differ. */
  readonly doubts = new Set<string>();
  /** A password went in key by key, where no one value can be taken out. */
  hasUnknownPassword = false;

  get length(): number {
    return this.steps.length;
  }

  add(written: Json, results: StepResult[], error?: Failure): void {
    const [own, ...inner] = results;
    if (!error) return void this.steps.push(written);
    if (!own || ![own, ...inner].some(hasActed)) return;
    // The action was taken, and later steps build on it. Only what was expected of it was wrong.
    const onlyChecksFailed = inner.length === 0 && own.checks?.some(({ status }) => status !== 'passed');
    if (onlyChecksFailed && isRecord(written)) {
      const { expect, verify, retries, ...action } = written;
      this.steps.push(action);
    } else {
      this.doubts.add(`"${own.name}" failed after it began to act, and is left out.`);
    }
  }
}

function hasActed({ phases }: StepResult): boolean {
  return phases.some(({ phase }) => phase === 'settle');
}
