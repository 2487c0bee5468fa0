import type { BrowserContext, Dialog } from 'playwright';
import { raced } from '../core/deadline.js';
import type { PageLog } from '../core/results.js';
import { clip, quoted } from '../core/text.js';
import { runtimeSource } from './runtime.js';
import { Tab } from './tab.js';

const MOST_LOGS = 50;
const CLOSE_MS = 5000;

/** One task's stay in the browser. It shares no cookies, storage or tabs with any other. */
export class Visit {
  readonly logs: PageLog[] = [];
  /** Whether the running step has asked for its confirmation dialog to be accepted. */
  acceptsDialog = false;
  private readonly notes: string[] = [];

  private constructor(
    private readonly context: BrowserContext,
    readonly tab: Tab,
  ) {
    context.on('dialog', (dialog) => this.answer(dialog));
    context.on('weberror', (error) => this.log('exception', error.error().message));
    context.on('console', (message) => {
      // The browser's own line about a failed request would repeat ours.
      const isOurs = message.text().startsWith('Failed to load resource');
      if (message.type() === 'error' && !isOurs) this.log('console', message.text());
    });
    context.on('response', (response) => {
      const isTrouble = response.status() >= 400 && !response.url().endsWith('/favicon.ico');
      if (isTrouble)
        this.log('network', `HTTP ${response.status()} for ${response.request().method()} ${response.url()}`);
    });
    context.on('requestfailed', (request) => {
      const reason = request.failure()?.errorText ?? 'failed';
      if (!/ABORTED|cancel/i.test(reason))
        this.log('network', `${reason} for ${request.method()} ${request.url()}`);
    });
  }

  static async open(context: BrowserContext): Promise<Visit> {
    await context.addInitScript(runtimeSource());
    return new Visit(context, new Tab(await context.newPage()));
  }

  /** What has happened beside the steps since this was last called. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  /** A context that will not close, or whose browser has died, goes with the browser. */
  async close(): Promise<void> {
    await raced(this.context.close(), CLOSE_MS).catch(() => {});
  }

  private log(kind: PageLog['kind'], text: string): void {
    // The latest are nearest to a failure.
    if (this.logs.push({ kind, text: clip(text, 1000) }) > MOST_LOGS) this.logs.shift();
  }

  private answer(dialog: Dialog): void {
    const asks = dialog.type() === 'confirm' || dialog.type() === 'prompt';
    const accepts = !asks || this.acceptsDialog;
    const outcome = !asks ? 'Closed' : accepts ? 'Accepted' : 'Dismissed';
    const hint = accepts ? '' : ' To confirm it, add "dialog: accept" to the step.';
    if (dialog.type() !== 'beforeunload')
      this.notes.push(`${outcome} the dialog ${quoted(dialog.message())}.${hint}`);
    // The page may close before its dialog is answered.
    (accepts ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => {});
  }
}
