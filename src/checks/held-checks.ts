import { unlessGone } from '../browser/page/errors.js';
import type { Check } from '../core/step.js';
import { collapseSpaces } from '../core/text.js';
import type { CheckContext } from './definition.js';
import { type CheckOutcome, runChecks } from './evaluate.js';
import { pageLines } from './evidence.js';

type PageContext = Pick<CheckContext, 'browser' | 'deadline'>;

const keyOf = ({ kind, args, at }: Check) => JSON.stringify([kind, args, at]);

/**
 * Checks that held straight after a plan's last step. A model may then think for longer than a toast stays,
 * and that must not fail a task which a replay would pass.
 */
export class HeldChecks {
  private held?: { outcomes: Map<string, CheckOutcome>; actions: number; lines: string[]; toasts: string };

  async keep(outcomes: CheckOutcome[], context: PageContext): Promise<void> {
    const { browser, deadline } = context;
    const toasts = (await unlessGone(browser.tab.callAll(deadline, 'shownToasts')))?.flat().join('\n');
    const lines = toasts && (await unlessGone(pageLines(context)));
    if (!lines) return;
    const held = outcomes.flatMap((outcome) =>
      outcome.error ? [] : [[keyOf(outcome.check), outcome] as const],
    );
    this.held = { outcomes: new Map(held), actions: browser.requests.actions.length, lines, toasts };
  }

  clear(): void {
    this.held = undefined;
  }

  /** Runs the checks, but for those that held on this same page while it had its toasts. */
  async run(
    checks: Check[],
    context: CheckContext,
    options?: { thorough: boolean },
  ): Promise<CheckOutcome[]> {
    const held = this.held && (await this.hasOnlyLostToasts(context)) ? this.held.outcomes : undefined;
    if (!held) return runChecks(checks, context, options);
    for (const { fallback } of held.values()) if (fallback) context.noteFallback(fallback);
    const fresh = await runChecks(
      checks.filter((check) => !held.has(keyOf(check))),
      context,
      options,
    );
    return checks.flatMap((check) => held.get(keyOf(check)) ?? fresh.filter((each) => each.check === check));
  }

  private async hasOnlyLostToasts(context: PageContext): Promise<boolean> {
    const { actions, lines = [], toasts = '' } = this.held ?? {};
    const now =
      actions === context.browser.requests.actions.length ? await unlessGone(pageLines(context)) : undefined;
    if (!now) return false;
    const [then, kept] = [new Set(lines), new Set(now)];
    const gone = lines.filter((line) => !kept.has(line));
    return (
      now.every((line) => then.has(line)) &&
      gone.length > 0 &&
      gone.every((line) => toasts.includes(collapseSpaces(line)))
    );
  }
}
