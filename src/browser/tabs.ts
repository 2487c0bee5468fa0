import type { Dialog, Page } from 'playwright';
import { quoted } from '../core/text.js';
import { Tab } from './tab.js';

/** The tabs of one user: the page that a task opened, and those that it opened in turn. */
export class Tabs {
  /** The one that steps work in. */
  current: Tab;
  /** Whether the running step has asked for its confirmation dialog to be accepted. */
  acceptsDialog = false;

  constructor(
    first: Page,
    private readonly note: (note: string) => void,
  ) {
    this.current = new Tab(first);
    first.on('dialog', (dialog) => this.answer(dialog));
  }

  private answer(dialog: Dialog): void {
    const asks = dialog.type() === 'confirm' || dialog.type() === 'prompt';
    const accepts = !asks || this.acceptsDialog;
    const outcome = !asks ? 'Closed' : accepts ? 'Accepted' : 'Dismissed';
    const hint = accepts ? '' : ' To confirm it, add "dialog: accept" to the step.';
    if (dialog.type() !== 'beforeunload')
      this.note(`${outcome} the dialog ${quoted(dialog.message())}.${hint}`);
    // The page may close before its dialog is answered.
    (accepts ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => {});
  }
}
