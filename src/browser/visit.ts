import type { BrowserContext, Page } from 'playwright';
import { raced } from '../core/deadline.js';
import type { PageLog } from '../core/results.js';
import { collectLogs } from './page-logs.js';
import { runtimeSource } from './runtime.js';
import type { Tab } from './tab.js';
import { Tabs } from './tabs.js';

const CLOSE_MS = 5000;

/** One task's stay in the browser. It shares no cookies, storage or tabs with any other. */
export class Visit {
  readonly logs: PageLog[] = [];
  readonly tabs: Tabs;
  private readonly notes: string[] = [];

  private constructor(
    private readonly context: BrowserContext,
    page: Page,
  ) {
    this.tabs = new Tabs(page, (note) => this.notes.push(note));
    collectLogs(context, this.logs);
  }

  static async open(context: BrowserContext): Promise<Visit> {
    await context.addInitScript(runtimeSource());
    return new Visit(context, await context.newPage());
  }

  get tab(): Tab {
    return this.tabs.current;
  }

  /** What has happened beside the steps since this was last called. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  /** A context that will not close, or whose browser has died, goes with the browser. */
  async close(): Promise<void> {
    await raced(this.context.close(), CLOSE_MS).catch(() => {});
  }
}
