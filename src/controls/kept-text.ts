// Fails a `fill` whose text the field drops or replaces when a later step, or the end of the task, leaves it.

import type { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { callFrame } from '../browser/page/injected-script.js';
import type { Loss } from '../injected/widgets/left-field.js';
import type { ControlContext } from '../steps/context.js';
import type { LaterCheck } from '../steps/later-checks.js';
import { carries, type Field, textNotKept } from './text.js';

/** Gives a `read` for the field, which has the page watch it from then on. That takes no call of its own. */
export function watchingRead({ facts }: Field, context: ControlContext): Field['read'] {
  return (element, typed) => {
    context.report.checkLater(isKept(element, typed, context));
    return element.call(context.deadline, 'watchTyped', typed, facts.value);
  };
}

function isKept({ frame, ref }: PageElement, typed: string, context: ControlContext): LaterCheck {
  const { requests, tab } = context.browser;
  const earlier = requests.entries.length;
  const hasGone = () => frame.isDetached() || tab.page.isClosed();
  const sending = () =>
    requests.entries.slice(earlier).filter((entry) => typed !== '' && carries(entry, typed));
  const wasSent = ({ mayBeSentSince = Number.POSITIVE_INFINITY, answered = [] }: Loss) =>
    sending().some(({ startedAt, url }) => startedAt >= mayBeSentSince && !answered.includes(url.href));
  return {
    async run(deadline, isLast) {
      if (hasGone()) return 'holds';
      // The browser holds calls back while it waits for the next document.
      if (tab.navigation.pending) return 'open';
      const ask = async (leaves: boolean) =>
        (await unlessGone(callFrame(frame, deadline, 'fateOfTyped', ref, typed, leaves))) ?? 'kept';
      let fate = await ask(false);
      // To leave a field whose text has been sent could send it again.
      if (isLast && (fate === 'open' || (fate === 'focused' && sending().length === 0))) {
        // What that sends is no step's write, or the lock would ask it of that step once another follows.
        if (fate === 'focused') tab.requests.beginAction({ isInput: true }, frame);
        fate = await ask(true);
      }
      if (typeof fate === 'string') return fate === 'kept' ? 'holds' : 'open';
      if (wasSent(fate)) return 'holds';
      const advice =
        'It changed as it lost the focus. If the page is meant to do that, add "expect" to this step.';
      return textNotKept(typed, fate.shown, context, advice);
    },
    async cancel(deadline) {
      if (!hasGone()) await callFrame(frame, deadline, 'unwatchTyped', ref);
    },
  };
}
