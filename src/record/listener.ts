// Turns what happens in a person's tabs into a recording.
import { randomUUID } from 'node:crypto';
import { parse } from 'node:path';
import type { Frame } from 'playwright';
import type { UserBrowser } from '../browser/context/user-browser.js';
import { PageElement } from '../browser/page/element.js';
import { query } from '../browser/queries/query.js';
import type { Tab } from '../browser/tabs/tab.js';
import { Deadline } from '../core/deadline.js';
import type { JsonObject } from '../core/json.js';
import type { PickedField, PickMode, RecordedStep, RecorderNote, View } from '../core/recording.js';
import { parseTemplate } from '../core/values/template.js';
import { RECORDING_END_MS } from '../core/waits/recording.js';
import { findMoreRows } from '../extract/lists/more-rows.js';
import { generateTarget, mapTexts } from '../locate/generate-target.js';
import { VERBS_BY_NAME } from '../verbs/index.js';
import { dataName, extraction } from './picked.js';
import { Recording, type Step } from './recording.js';
import type { SpecFile } from './spec-file.js';
import { written } from './spec-text.js';

const newDeadline = () => new Deadline(RECORDING_END_MS, new AbortController().signal);

export class Listener {
  readonly recording = new Recording();
  mode?: PickMode;
  /** The tab that the last step was in. */
  tab: Tab;
  private readonly views = new Map<Frame, View>();
  /** Tabs whose page has asked for another document, which is then no step. */
  private readonly expecting = new Set<Tab>();
  /** Tabs that have had their first document. */
  private readonly started = new WeakSet<Tab>();
  /** The targets that had to be narrowed to a frame, by step. */
  private readonly framed = new Map<string, RecordedStep['target']>();
  private readonly names: string[] = [];

  constructor(
    private readonly browser: UserBrowser,
    private readonly file: SpecFile,
    /** How a spec writes an address. */
    private readonly address: (url: string, from: string) => string,
  ) {
    this.tab = browser.tab;
  }

  /** Steps go on in the opener. */
  noteClosed(tab: Tab): void {
    if (tab !== this.tab || this.browser.tabs.all.length === 0) return;
    this.add({ verb: 'tab', value: 'close' });
    this.tab = this.browser.tabs.current;
    this.showView();
  }

  noteDownload(fileName: string): void {
    const click = this.recording.lastAction;
    if (click?.verb !== 'click' || click.learnt?.verb) return;
    const save = this.newName(parse(fileName).ext.slice(1) || 'file');
    click.learnt = { verb: 'download', options: { ...click.learnt?.options, save } };
    click.accept = /\.(csv|tsv|xlsx)$/i.test(fileName)
      ? { field: `${save}.rows`, minCount: 1 }
      : { field: `${save}.bytes`, min: 1 };
  }

  /** What must be asked of the page comes last, so the steps stay in order. */
  async take(note: RecorderNote, tab: Tab, frame: Frame): Promise<void> {
    const { recording } = this;
    switch (note.type) {
      case 'step':
        return this.takeStep(note.step, tab, frame);
      case 'drop':
        return recording.drop(note.id);
      case 'undo':
        return recording.drop(recording.steps.at(-1)?.id);
      case 'mode':
        this.mode = note.mode;
        return;
      case 'dialog':
        return this.learn(
          recording.lastAction,
          note.answer === undefined ? { dialog: 'accept' } : { answer: note.answer },
        );
      case 'files':
        return this.takeFiles(note);
      case 'view':
        this.views.set(frame, note.view);
        return this.showView();
      case 'leaving':
        return void this.expecting.add(tab);
      case 'arrived':
        return this.takeArrival(note, tab);
      case 'check':
        this.enter(tab);
        if (note.field || note.text)
          this.add({
            verb: 'expect',
            check: note.field ? { element: written(note.field), equals: note.text } : { see: note.text },
          });
        return;
      case 'field':
        return this.takeField(note.field, tab);
    }
  }

  private add(step: Omit<Step, 'id' | 'at'>): Step {
    const added = { ...step, id: randomUUID(), at: Date.now() };
    this.recording.put(added);
    return added;
  }

  private learn(step: Step | undefined, options: JsonObject): void {
    if (step) step.learnt = { ...step.learnt, options: { ...step.learnt?.options, ...options } };
  }

  private newName(words: string): string {
    const name = dataName(words, this.names);
    this.names.push(name);
    return name;
  }

  private enter(tab: Tab): void {
    if (tab === this.tab) return;
    const { tabs } = this.browser;
    const place = tab === tabs.all[0] ? 'first' : tab === tabs.all.at(-1) ? 'last' : undefined;
    this.add({ verb: 'tab', value: place ?? new URL(tab.page.url()).pathname });
    tabs.switchTo(tab);
    this.tab = tab;
    this.showView();
  }

  private showView(): void {
    for (const frame of this.views.keys()) if (frame.isDetached()) this.views.delete(frame);
    const [main, ...inner] = this.tab.page
      .frames()
      .flatMap((frame) => (this.tab.requests.isPartOfPage(frame) && this.views.get(frame)) || []);
    if (!main) return;
    const notice = [main, ...inner].find((view) => view.notice)?.notice;
    this.recording.noteView({
      ...main,
      notice,
      lines: [main, ...inner].flatMap(({ lines }) => lines),
      at: Date.now(),
    });
  }

  private async takeStep(step: RecordedStep, tab: Tab, frame: Frame): Promise<void> {
    const isNew = !this.recording.find(step.id);
    if (isNew) {
      this.enter(tab);
      this.expecting.delete(tab);
      tab.beginAction(frame, { isInput: true }).startedAt = step.at;
      if (step.options?.button === 'middle' || step.options?.modifiers) this.browser.tabs.expectTab();
    }
    this.recording.put({ ...step, target: this.framed.get(step.id) ?? step.target });
    if (isNew && tab.page.frames().length > 1) await this.checkAcrossFrames(step, tab, frame).catch(() => {});
  }

  /** A frame knows only its own elements. The element may have gone by now, and then its target stands. */
  private async checkAcrossFrames(
    { id, verb, target, ref }: RecordedStep,
    tab: Tab,
    frame: Frame,
  ): Promise<void> {
    const intent = target && VERBS_BY_NAME.get(verb)?.target?.({ [verb]: target })?.intent;
    if (!intent || !ref) return;
    const deadline = newDeadline();
    const [first] = await query(tab, target.slice(0, 1), intent, deadline);
    if (!first?.elements.some((each) => each.frame !== frame)) return;
    const generated = await generateTarget(new PageElement(frame, ref), tab, intent, deadline);
    const plain = mapTexts(generated.target, (template) => parseTemplate(template).join(''));
    this.framed.set(id, plain);
    Object.assign(this.recording.find(id) ?? {}, { target: plain });
  }

  private takeFiles({ id, files }: Extract<RecorderNote, { type: 'files' }>): void {
    const step = this.recording.find(id);
    const paths = files.map(({ name, base64 }) =>
      base64 === undefined ? name : this.file.keep(name, Buffer.from(base64, 'base64')),
    );
    this.learn(step, { with: paths.length === 1 ? (paths[0] as string) : paths });
    if (step && files.some(({ base64 }) => base64 === undefined))
      step.doubt = 'A file was too large to copy. Write its path here.';
  }

  private takeArrival({ how, url, isByPerson }: Extract<RecorderNote, { type: 'arrived' }>, tab: Tab): void {
    const isExpected = this.expecting.delete(tab) || !this.started.has(tab);
    this.started.add(tab);
    if (isExpected && !isByPerson) return;
    this.enter(tab);
    if (how !== 'load') return void this.add({ verb: how });
    // The address that was typed, not where it led.
    let request = isByPerson
      ? undefined
      : this.browser.requests.entries.findLast(({ kind }) => kind === 'page');
    for (const earlier of this.browser.requests.entries.toReversed())
      if (request && earlier.next === request) request = earlier;
    const typed = request && request.url.href !== url.replace(/#.*/, '') ? request.url.href : url;
    this.add({ verb: 'goto', value: this.address(typed, this.recording.views.at(-1)?.url ?? '') });
  }

  private async takeField(field: PickedField, tab: Tab): Promise<void> {
    this.enter(tab);
    const name = this.newName(field.name);
    const step = this.add(extraction(field, name));
    if (!field.items) return;
    const deadline = newDeadline();
    const rows =
      field.items === 'table'
        ? [{ by: 'css' as const, value: 'tbody > tr, [role=row]:has([role=gridcell])', within: field.from }]
        : field.from;
    const count = (await query(tab, rows, 'read', deadline))[0]?.elements.length ?? 0;
    const { sign } = await findMoreRows(tab, rows, { rows: count, next: 'unused' }, deadline);
    if (sign) this.recording.put({ ...step, ...extraction(field, name, count) });
  }
}
