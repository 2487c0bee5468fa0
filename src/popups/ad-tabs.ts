import type { Tab } from '../browser/tabs/tab.js';
import { hostOf } from '../core/hosts.js';
import type { Spec } from '../core/spec.js';
import { clip } from '../core/text.js';
import type { StepContext } from '../steps/context.js';

/** Whether a tab shows some other site than its opener's and the spec's. */
export function isForeign(tab: Tab, opener: Tab, { hosts }: Spec): boolean {
  return ![hostOf(opener.page.url()), '', ...hosts].includes(hostOf(tab.page.url()));
}

/** Closes the tabs that no step is going to use. */
export class AdTabs {
  private opened: { tab: Tab; opener: Tab; isAskedFor: boolean }[] = [];

  constructor(private readonly specUsesTabs: boolean) {}

  add(tab: Tab, opener: Tab, isAskedFor: boolean): void {
    this.opened.push({ tab, opener, isAskedFor });
  }

  /**
   * One that follows an action may be a login or payment window at work. It is left alone until the
   * spec has moved on to another action, and for good in a spec that switches tabs.
   */
  async close(context: StepContext, { hasMovedOn }: { hasMovedOn: boolean }): Promise<void> {
    const { spec, browser } = context;
    for (const each of this.opened.splice(0)) {
      const { tab, opener, isAskedFor } = each;
      if (tab === browser.tab || tab.page.isClosed() || spec.popups === 'off') continue;
      const isAdvert = isAskedFor
        ? hasMovedOn && !this.specUsesTabs && isForeign(tab, opener, spec)
        : !this.specUsesTabs || isForeign(tab, opener, spec);
      if (isAdvert) {
        context.report.note(`Closed the tab ${clip(tab.page.url(), 100)}, which no step uses.`);
        await browser.tabs.close(tab);
      } else this.opened.push(each);
    }
  }
}
