import { unlessGone } from '../browser/page/errors.js';
import type { Tab } from '../browser/tabs/tab.js';
import { wantedText } from '../checks/see.js';
import { TaskError } from '../core/errors.js';
import { required, text } from '../core/shape.js';
import { clip, hasPhrase, quoted } from '../core/text.js';
import { isForeign } from '../popups/ad-tabs.js';
import type { PageContext, StepContext } from '../steps/context.js';
import { defineStep } from '../steps/definition.js';

/** A click may open an advert beside the tab that it is for. */
function newest({ browser: { tabs }, spec }: StepContext): Tab | undefined {
  const { all, current, sinceAction } = tabs;
  const own = sinceAction.findLast((tab) => tab !== current && !isForeign(tab, current, spec));
  const last = own ?? all.at(-1);
  const isComing = tabs.isAskedFor || tabs.isOpening;
  return isComing || (last === current && !sinceAction.includes(current)) ? undefined : last;
}

async function titled(name: string, { browser, deadline }: PageContext): Promise<Tab | undefined> {
  const { all } = browser.tabs;
  const titles = await Promise.all(
    all.map(async (tab) => (await unlessGone(tab.call(deadline, 'title'))) ?? ''),
  );
  const tests = [
    (_tab: Tab, title: string) => title.toLowerCase() === name.toLowerCase(),
    (_tab: Tab, title: string) => hasPhrase(title, name),
    (tab: Tab) => tab.page.url().includes(name),
  ];
  const [match, other] =
    tests
      .map((fits) => all.filter((tab, index) => fits(tab, titles[index] ?? '')))
      .find(({ length }) => length > 0) ?? [];
  if (other) throw new TaskError('TARGET_AMBIGUOUS', `Several tabs fit ${quoted(name)}. ${listed(all)}`);
  return match;
}

const listed = (all: Tab[]) =>
  `The open tabs are: ${all.map(({ page }) => clip(page.url(), 100)).join(', ')}`;

async function closeCurrent({ browser: { tabs } }: PageContext): Promise<void> {
  if (tabs.fellBack) return tabs.switchTo(tabs.current);
  if (tabs.all.length === 1)
    throw new TaskError(
      'ACTION_FAILED',
      'This is the only tab. To close a new one, go to it with "tab: last" first.',
    );
  await tabs.close(tabs.current);
}

export const tab = defineStep({
  key: 'tab',
  example: 'tab: last',
  fields: {
    tab: required(
      text,
      'Go to the `last` or `first` tab, or the one with this title or address; or `close` this one.',
    ),
  },
  effect: 'none',
  isReadOnly: true,
  switchesTabs: true,
  leavesPage: (args) => args.tab === 'close',
  label: (args) => `tab ${args.tab}`,
  async act(args, context) {
    const { deadline } = context;
    const { tabs } = context.browser;
    if (args.tab === 'close') return closeCurrent(context);
    const name = wantedText(args.tab, context);
    // The new tab may not have opened yet, and an older one must not be taken for it.
    if (args.tab === 'last' && tabs.all.length > 1)
      await tabs.current.settler.beforeRead(deadline.within(deadline.left / 2));
    const find = () => {
      if (args.tab === 'first') return tabs.all[0];
      return args.tab === 'last' ? newest(context) : titled(name, context);
    };
    do {
      const found = await find();
      if (!found) continue;
      tabs.switchTo(found);
      await found.page.bringToFront();
      await found.settler.afterAction(deadline);
      const errorPage = found.navigation.errorPage({ allowRefusal: true });
      if (errorPage) throw errorPage;
      return;
    } while (await deadline.poll());
    const what =
      args.tab === 'last' ? 'No new tab opened' : `No tab had ${quoted(name)} in its title or address`;
    throw new TaskError('TARGET_NOT_FOUND', `${what} within ${deadline}. ${listed(tabs.all)}`);
  },
  plan: { texts: ['last'], args: (_, tab) => ({ tab }) },
});
