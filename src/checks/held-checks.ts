import { unlessGone } from '../browser/page/errors.js';
import type { Check } from '../core/step.js';
import { collapseSpaces } from '../core/text.js';
import type { CheckContext } from './definition.js';
import { type CheckOutcome, runChecks } from './evaluate.js';
import { pageLines } from './evidence.js';

type PageContext = Pick<CheckContext, 'browser' | 'deadline'>;

interface View {
  /** The address comes first. */
  lines: string[];
  toasts: string;
}

const keyOf = ({ kind, args, at }: Check) => JSON.stringify([kind, args, at]);
const withoutClock = (text: string) => text.replace(/\d+:\d\d:\d\d/g, '');

async function toastsOf({ browser, deadline }: PageContext): Promise<string> {
  return withoutClock(
    (await unlessGone(browser.tab.callAll(deadline, 'shownToasts')))?.flat().join('\n') ?? '',
  );
}

const linesOf = async (context: PageContext) => (await unlessGone(pageLines(context)))?.map(withoutClock);
const isToast = (line: string, { toasts }: View) => toasts.includes(collapseSpaces(line));

/** Lines that are `older` than the last steps are not their result, and may give way to others, as a rotating tip does. */
function hasOnlyLostToasts(then: View, now: View, older: Set<string>): boolean {
  const [had, has] = [new Set(then.lines), new Set(now.lines)];
  const rest = then.lines.filter((line) => has.has(line) || !isToast(line, then));
  const takesPlace = (index: number) =>
    index > 0 && rest.length === now.lines.length && !has.has(rest[index] ?? '');
  return (
    rest.length < then.lines.length &&
    rest.every((line) => has.has(line) || older.has(line)) &&
    now.lines.every((line, index) => had.has(line) || (takesPlace(index) && !isToast(line, now)))
  );
}

/**
 * Checks that held straight after a plan's last step. A model may then think for longer than a toast stays,
 * and that must not fail a task which a replay would pass.
 */
export class HeldChecks {
  private held?: { outcomes: CheckOutcome[]; actions: number; view: View; older: Set<string> };

  /** `older` has the page's lines from before the last steps. */
  async keep(outcomes: CheckOutcome[], older: string[], context: PageContext): Promise<void> {
    const toasts = await toastsOf(context);
    const lines = toasts && (await linesOf(context));
    if (!lines) return;
    this.held = {
      outcomes: outcomes.filter(({ error }) => !error),
      actions: context.browser.requests.actions.length,
      view: { lines, toasts },
      older: new Set(older.map(withoutClock)),
    };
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
    const held = await this.standing(context);
    if (!held) return runChecks(checks, context, options);
    for (const { fallback } of held.values()) if (fallback) context.noteFallback(fallback);
    const fresh = await runChecks(
      checks.filter((check) => !held.has(keyOf(check))),
      context,
      options,
    );
    return checks.flatMap((check) => held.get(keyOf(check)) ?? fresh.filter((each) => each.check === check));
  }

  private async standing(context: PageContext): Promise<Map<string, CheckOutcome> | undefined> {
    const { held } = this;
    if (held?.actions !== context.browser.requests.actions.length) return undefined;
    const [lines, toasts] = await Promise.all([linesOf(context), toastsOf(context)]);
    if (!lines || !hasOnlyLostToasts(held.view, { lines, toasts }, held.older)) return undefined;
    // A new line may be the very thing that had to be absent.
    const had = new Set(held.view.lines);
    const isAllKnown = lines.every((line) => had.has(line));
    const standing = held.outcomes.filter(({ restsOnAbsence }) => isAllKnown || !restsOnAbsence);
    return new Map(standing.map((outcome) => [keyOf(outcome.check), outcome]));
  }
}
