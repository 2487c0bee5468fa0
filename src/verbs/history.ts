import { TaskError } from '../core/errors.js';
import { required } from '../core/shape.js';
import type { StepContext } from '../steps/context.js';
import { defineStep, nothing } from '../steps/definition.js';

/** The browser would send the form again, and the site might act on it twice. */
function refuseResubmission({ browser }: StepContext): void {
  if (!browser.tab.navigation.loaded.answersForm) return;
  throw new TaskError(
    'ACTION_FAILED',
    'This page is the answer to a form, and reloading it would send the form again. Use "goto" instead.',
  );
}

export const back = defineStep({
  key: 'back',
  example: 'back',
  bare: true,
  fields: { back: required(nothing, 'Go back one page.') },
  effect: 'acts',
  isReadOnly: true,
  leavesPage: () => true,
  navigates: true,
  label: () => 'back',
  async act(_args, { browser: { tab }, deadline }) {
    await tab.navigate(deadline, (options) => tab.page.goBack(options));
    if (tab.page.url() === 'about:blank')
      throw new TaskError('ACTION_FAILED', 'There is no earlier page to go back to.');
  },
  plan: { help: 'go back a page', args: () => ({ back: true as const }) },
});

export const reload = defineStep({
  key: 'reload',
  example: 'reload',
  bare: true,
  fields: { reload: required(nothing, 'Load the page again. A form is never sent twice.') },
  effect: 'acts',
  isReadOnly: true,
  leavesPage: () => true,
  navigates: true,
  allowsPageReuse: true,
  label: () => 'reload',
  async act(_args, context) {
    const { tab } = context.browser;
    refuseResubmission(context);
    await tab.navigate(context.deadline, (options) => tab.page.reload(options));
  },
});
