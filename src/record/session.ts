// One `taskrun record`, from opening the page to the finished file.

import { readFileSync } from 'node:fs';
import type { Frame } from 'playwright';
import { DevTools } from '../browser/chromium/devtools.js';
import type { BrowserRequest, UserBrowser } from '../browser/context/user-browser.js';
import { sendDelayedWrites } from '../browser/settling/delayed-writes.js';
import type { Tab } from '../browser/tabs/tab.js';
import { Deadline, raced } from '../core/deadline.js';
import { EnvironmentError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { builtFile } from '../core/package.js';
import { RECORDER_BINDING, type RecorderNote, type RecorderState } from '../core/recording.js';
import { pendingWrites } from '../core/requests/refused-writes.js';
import { describeTarget } from '../core/target.js';
import { counted } from '../core/text.js';
import { RECORDING_END_MS } from '../core/waits/recording.js';
import { draftSpec, writesOf } from './draft.js';
import { keptChanges } from './kept-changes.js';
import { Listener } from './listener.js';
import { propose } from './proposal.js';
import { isAction } from './recording.js';
import type { SpecFile } from './spec-file.js';
import { specText } from './spec-text.js';

const HINTS = {
  check: 'Point at what must be there.',
  field: 'Point at the value to read.',
  list: 'Point at one item of the list.',
};

const newDeadline = () => new Deadline(RECORDING_END_MS, new AbortController().signal);

export function recorderScript(): string {
  return readFileSync(builtFile('recorder.js'), 'utf8');
}

export interface SessionParts {
  browser: UserBrowser;
  request: BrowserRequest;
  file: SpecFile;
  /** The spec's first keys. */
  head: JsonObject;
  address(url: string, from: string): string;
}

export class Session {
  readonly listener: Listener;
  /** Resolves when the person is done, and rejects if the file cannot be written. */
  readonly ended: Promise<void>;
  private end!: (error?: unknown) => void;
  private readonly pending = new Set<Promise<unknown>>();
  private isOpen = false;

  constructor(private readonly parts: SessionParts) {
    this.listener = new Listener(parts.browser, parts.file, parts.address);
    this.ended = new Promise((resolve, reject) => {
      this.end = (error) => (error ? reject(error) : resolve());
    });
  }

  /** Before the first page is opened. */
  async attach(): Promise<void> {
    const { tabs, context } = this.parts.browser;
    tabs.leavesDialogs = true;
    // A new tab may close at once.
    tabs.onOpen = (tab) => void this.follow(tab).catch(() => {});
    context.browser()?.once('disconnected', () => this.end());
    await this.follow(tabs.current);
  }

  /** Once it has loaded. */
  begin(): void {
    this.isOpen = true;
    this.update();
  }

  /** Lets the page finish the job, and looks for a proof that it was kept. Gives the spec's text. */
  async finish(): Promise<string> {
    const { tab } = this.listener;
    // A closed tab or browser has nothing more to show.
    await raced(this.letFinish(tab), 2 * RECORDING_END_MS).catch(() => {});
    await raced(Promise.allSettled(this.pending), RECORDING_END_MS);
    this.save();
    this.isOpen = false;
    const kept = await raced(this.findKept(), 2 * RECORDING_END_MS).catch(() => []);
    return this.save(Array.isArray(kept) ? kept : []);
  }

  private async letFinish(tab: Tab): Promise<void> {
    const flush = () =>
      Promise.allSettled(
        tab.page.frames().map((frame) => frame.evaluate(() => window.__taskrunRecorder?.flush())),
      );
    const deadline = newDeadline();
    await flush();
    await tab.settler.beforeRead(deadline.within(deadline.left / 2));
    await flush();
    // A write behind an Undo toast would be lost with the tab.
    await sendDelayedWrites(tab, deadline, async () => {
      while (pendingWrites(tab.requests.log).length > 0 && (await deadline.poll()));
    });
  }

  private async findKept(): Promise<JsonObject[]> {
    const { browser, request } = this.parts;
    const { recording, tab } = this.listener;
    const [proposal, final] = [this.propose(), recording.views.at(-1)];
    const hasSocket = browser.requests.entries.some(({ kind }) => kind === 'socket');
    const mayHaveWritten = hasSocket || writesOf(recording.steps, browser.requests).size > 0;
    const isLoaded = /^(reload|goto)$/.test(recording.steps.findLast(isAction)?.verb ?? '');
    if (!proposal || !final || !mayHaveWritten || isLoaded || tab.navigation.loaded.isFormResponse) return [];
    if (proposal.appeared.length + proposal.gone.length + proposal.filled.length === 0) return [];
    return keptChanges(proposal, final, { context: browser.context, request, deadline: newDeadline() });
  }

  private propose() {
    const { recording } = this.listener;
    const writes = writesOf(recording.steps, this.parts.browser.requests);
    return propose(recording, (step) => writes.has(step));
  }

  private save(kept?: JsonObject[]): string {
    const { head, file, browser } = this.parts;
    const { steps, passwords } = this.listener.recording;
    const text = specText(draftSpec(head, steps, browser.requests, this.propose(), kept), passwords);
    file.save(text);
    return text;
  }

  private async follow(tab: Tab): Promise<void> {
    const { page } = tab;
    const onDownload = (name: string) => this.track(() => this.listener.noteDownload(name));
    page.on('download', (download) => onDownload(download.suggestedFilename()));
    page.on('crash', () => this.end());
    page.on('close', () => {
      if (this.parts.browser.tabs.all.length === 0) this.end();
      else this.track(() => this.listener.noteClosed(tab));
    });
    await page.exposeBinding(RECORDER_BINDING, ({ frame }: { frame: Frame }, text: string) => {
      const note = JSON.parse(text) as RecorderNote;
      if (note.type === 'finish') this.end();
      else this.track(() => this.listener.take(note, tab, frame));
    });
    if (this.parts.browser.owner === 'person') await DevTools.of(page)?.onDownload(onDownload);
    // In a person's own browser, a new tab's first document has begun without the script.
    await Promise.allSettled(page.frames().map((frame) => frame.evaluate(recorderScript())));
    this.update();
  }

  /** Saves at once, and again when what `work` asks of the page is known. */
  private track(work: () => void | Promise<void>): void {
    const done = (async () => work())()
      .catch((error) => error instanceof EnvironmentError && this.end(error))
      .then(() => {
        this.pending.delete(done);
        this.update();
      });
    this.pending.add(done);
  }

  private update(): void {
    if (!this.isOpen) return;
    try {
      this.save();
    } catch (error) {
      this.end(error);
    }
    const { mode, recording } = this.listener;
    const { steps, typed } = recording;
    const last = steps.at(-1);
    const summary =
      last &&
      `${counted(steps.length, 'step')}: ${last.verb} ${last.target ? describeTarget(last.target) : ''}`;
    const state: RecorderState = {
      mode,
      typed,
      status: mode ? HINTS[mode] : (summary ?? 'Recording. Do the job once.'),
    };
    for (const frame of this.parts.browser.tabs.all.flatMap(({ page }) => page.frames()))
      frame.evaluate((given) => window.__taskrunRecorder?.update(given), state).catch(() => {});
  }
}
