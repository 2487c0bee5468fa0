import { TaskError } from '../core/errors.js';
import { required } from '../core/shape.js';
import { defineStep, nothing } from '../steps/definition.js';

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
  plan: { help: 'go back a page', rank: 10, args: () => ({ back: true as const }) },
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
  async act(_args, { browser: { tab }, deadline }) {
    if (tab.navigation.loaded.isFormResponse)
      throw new TaskError(
        'ACTION_FAILED',
        'This page is the response to a form, and reloading it would send the form again. Use "goto" instead.',
      );
    await tab.navigate(deadline, (options) => tab.page.reload(options));
  },
});
