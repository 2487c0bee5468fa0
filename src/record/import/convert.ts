// Turns a Chrome DevTools recording into a spec.

import { unescape as decodePercent } from 'node:querystring';
import type { JsonObject } from '../../core/json.js';
import { isStableName } from '../../core/names/meaning.js';
import { hintsAtPassword } from '../../core/names/password.js';
import { quoted } from '../../core/text.js';
import { DEFAULT_LIMITS } from '../../spec/read-spec.js';
import { keyName } from '../../verbs/press.js';
import { type DraftSpec, type DraftStep, Passwords, written } from '../spec-text.js';
import type { Flow, FlowStep } from './read-flow.js';
import { targetOf } from './selectors.js';

const MODIFIER = /^(Control|Shift|Alt|Meta)(Left|Right)?$/;
const BUTTONS: Record<string, string | undefined> = { secondary: 'right', auxiliary: 'middle' };
const COUNTS: Record<string, string | undefined> = { '==': 'count', '>=': 'minCount', '<=': 'maxCount' };

export interface Conversion {
  spec: DraftSpec;
  passwords: Passwords;
  /** What was not carried over. */
  losses: string[];
}

const selectorsOf = (step?: FlowStep) =>
  (step?.selectors ?? []).map((each) => String(each)).filter((each) => !each.startsWith('text/'));
const isSameElement = (one?: FlowStep, other?: FlowStep) =>
  selectorsOf(one).some((each) => selectorsOf(other).includes(each));

/** The path that an address has in every run: up to its first id. */
function lastingPath(url = ''): string | undefined {
  if (!/^https?:/.test(url) || !URL.canParse(url)) return undefined;
  const { pathname } = new URL(url);
  const parts = pathname.split('/').slice(1);
  const id = parts.findIndex((part) => part !== '' && !isStableName(part.replace(/\.\w+$/, '')));
  return id < 0 ? pathname : id > 0 ? `${parts.slice(0, id).join('/')}/` : undefined;
}

class Converter {
  readonly passwords = new Passwords();
  readonly losses: string[] = [];
  readonly head: JsonObject = {};
  readonly steps: DraftStep[] = [];
  private readonly held = new Set<string>();
  private readonly tabs = ['main'];
  private tab = 'main';
  private remark?: string;
  private index = 0;

  constructor(private readonly all: FlowStep[]) {
    for (const step of all.filter(({ type }) => type === 'change')) {
      const same = all.filter((each) => isSameElement(each, step)).flatMap(selectorsOf);
      const name = same.find((each) => each.startsWith('aria/'))?.replace(/^aria\/|\[.*/g, '') ?? '';
      const isRetyped = this.nextChange(all.indexOf(step)) !== undefined;
      if (same.some(hintsAtPassword) && !isRetyped) this.passwords.add(step.value ?? '', name);
    }
    for (const { url = '' } of all)
      if (URL.canParse(url)) this.passwords.add(decodePercent(new URL(url).password), 'Site password');
    for (const [index, step] of all.entries()) {
      this.index = index;
      this.convert(step);
    }
  }

  /** Chrome records a field's text again after each Shift or Backspace. */
  private nextChange(index: number): FlowStep | undefined {
    const isEditing = ({ type, key = '' }: FlowStep) =>
      type === 'keyUp' || (type === 'keyDown' && !/^(Enter|Tab|Escape|Arrow(Up|Down))$/.test(key));
    const next = this.all.slice(index + 1).find((each) => !isEditing(each));
    return next?.type === 'change' && (!this.all[index]?.selectors || isSameElement(next, this.all[index]))
      ? next
      : undefined;
  }

  private lose(what: string): void {
    this.losses.push(`Step ${this.index + 1} (${this.all[this.index]?.type}): ${what}`);
    this.remark = [this.remark, `Not carried over: ${what}`].filter(Boolean).join(' ');
  }

  private add(keys: JsonObject | string, step?: FlowStep): void {
    const url = step?.type === 'navigate' ? undefined : lastingPath(step?.assertedEvents?.[0]?.url);
    const more = {
      ...(url && { expect: { url } }),
      ...(step?.timeout && { timeout: `${Math.ceil(step.timeout)}ms` }),
    };
    this.steps.push({ written: typeof keys === 'string' ? keys : { ...keys, ...more }, remark: this.remark });
    this.remark = undefined;
  }

  private enter({ target = 'main', type }: FlowStep): void {
    if (
      target === this.tab ||
      /^(setViewport|navigate|keyUp|emulateNetworkConditions|customStep)$/.test(type)
    )
      return;
    const isNew = !this.tabs.includes(target);
    // A tab is known by its address, so one that moves on looks like a new one.
    const hasMovedOn =
      isNew &&
      this.tab !== 'main' &&
      this.all.slice(0, this.index).some(({ assertedEvents }) => assertedEvents?.[0]?.url === target);
    if (!hasMovedOn)
      this.add({
        tab: target === 'main' ? 'first' : isNew || !URL.canParse(target) ? 'last' : new URL(target).pathname,
      });
    this.tabs.push(target);
    this.tab = target;
  }

  private convert(step: FlowStep) {
    this.enter(step);
    const isField =
      this.all.some((each) => each.type === 'change' && isSameElement(each, step)) || step.type === 'change';
    const target = targetOf(step.selectors ?? [], isField);
    const on = written(target);
    if (step.selectors && step.type !== 'scroll' && target.length === 0)
      return this.lose('none of its selectors can be used.');
    switch (step.type) {
      case 'navigate':
        return this.navigate(step);
      case 'setViewport':
        if (this.head.browser) return this.lose('the window cannot be resized during a task.');
        this.head.browser = {
          viewport: { width: Math.round(step.width ?? 0), height: Math.round(step.height ?? 0) },
        };
        return;
      case 'click':
      case 'doubleClick':
        return this.nextChange(this.index) ? undefined : this.click(step, on);
      case 'hover':
        return this.add({ hover: on }, step);
      case 'change':
        if (step.value?.startsWith('C:\\fakepath\\')) return this.upload(step, on);
        return this.nextChange(this.index) ? undefined : this.add({ fill: on, with: step.value ?? '' }, step);
      case 'keyDown':
        return this.keyDown(step);
      case 'keyUp':
        return void this.held.delete(MODIFIER.exec(step.key ?? '')?.[1] ?? '');
      case 'scroll':
        return step.selectors && target.length > 0
          ? this.add({ scroll: on }, step)
          : this.lose('a scroll to a position. Steps scroll to their own target.');
      case 'close':
        if (this.tab !== 'main') this.add({ tab: 'close' });
        else if (this.index < this.all.length - 1) this.lose('closing the first tab.');
        this.tab = 'main';
        return;
      case 'waitForElement':
        return this.waitForElement(step, on);
      case 'waitForExpression':
        return this.lose(
          `the wait for the script ${quoted(step.expression ?? '')}. Write a "wait" for what the page shows.`,
        );
      case 'emulateNetworkConditions':
        return this.lose('a slower network.');
      default:
        return this.lose(`taskrun has no step for ${quoted(step.name ?? step.type)}.`);
    }
  }

  private navigate(step: FlowStep) {
    const { url = '' } = step;
    if (!/^(https?|file):/i.test(url)) return this.lose(`${quoted(url)} is not a web page.`);
    if (this.head.url === undefined && this.steps.length === 0) this.head.url = url;
    else this.add({ goto: url }, step);
  }

  private click(step: FlowStep, on: JsonObject[string]) {
    if (step.button === 'back') return this.add('back');
    if (step.button === 'forward') return this.lose('the mouse button that goes forward.');
    const next = this.all.slice(this.index + 1, this.index + 3).find(({ type }) => type !== 'click');
    // Chrome records the first click of a double click too.
    if (step.type === 'click' && next?.type === 'doubleClick' && isSameElement(next, step)) return;
    const button = BUTTONS[step.button ?? ''];
    const isCanvas = selectorsOf(step).some((each) => /canvas$/.test(each));
    const position = isCanvas && {
      x: Math.max(0, Math.round(Number(step.offsetX) || 0)),
      y: Math.max(0, Math.round(Number(step.offsetY) || 0)),
    };
    this.add(
      {
        click: on,
        ...(step.type === 'doubleClick' && { double: true }),
        ...(button && { button }),
        ...(position && { position }),
        ...(this.held.size > 0 && { modifiers: [...this.held] }),
      },
      step,
    );
  }

  private upload(step: FlowStep, on: JsonObject[string]): void {
    const name = step.value?.split('\\').at(-1) ?? '';
    this.lose(`the file ${quoted(name)} is not in the recording. Put it beside the spec.`);
    this.add({ upload: on, with: name }, step);
  }

  private keyDown(step: FlowStep) {
    const { key = '' } = step;
    const modifier = MODIFIER.exec(key)?.[1];
    if (modifier) return void this.held.add(modifier);
    const isEditing = !/^(Enter|Escape|Arrow(Up|Down))$/.test(key) && this.nextChange(this.index);
    if (isEditing || key === 'CapsLock') return;
    const chord = [...this.held, key === ' ' ? 'Space' : key].join('+');
    // A lone character may be part of a password.
    if (key.length === 1 && key !== ' ' && [...this.held].every((each) => each === 'Shift'))
      return this.lose('a character that was typed outside a field.');
    if (keyName(chord)) this.add({ press: chord }, step);
    else this.lose(`the key ${quoted(key)}.`);
  }

  private waitForElement(step: FlowStep, element: JsonObject[string]): void {
    const { count, operator = '==', visible, attributes, properties } = step;
    if (attributes || properties) this.lose('its conditions on attributes and properties.');
    const counting = count === undefined ? {} : { [COUNTS[operator] ?? 'count']: count };
    this.add({ wait: { element, ...(visible === false ? { visible } : counting) } }, step);
  }

  get lastRemark(): string | undefined {
    return this.remark;
  }
}

export function convertFlow({ title, timeout, steps: all }: Flow): Conversion {
  const { head, steps, passwords, losses, lastRemark } = new Converter(all);
  const last = steps.at(-1)?.written as JsonObject | undefined;
  const wait = last?.wait && !last.timeout && !steps.at(-1)?.remark ? (last.wait as JsonObject) : undefined;
  if (wait) steps.pop();
  const accept = (wait ?? last?.wait ?? last?.expect) as JsonObject | undefined;
  if (accept === last?.expect) delete last?.expect;
  const remarks = [
    ...(lastRemark ? [lastRemark] : []),
    ...(wait || last?.wait
      ? []
      : [
          'The recording ends with no check of its result. Say in "accept" what shows that the job was done.',
        ]),
  ];
  // Chrome's default of 5 s is shorter than taskrun's own.
  const limits = timeout && timeout > DEFAULT_LIMITS.step && { step: `${Math.ceil(timeout)}ms` };
  const { url, browser } = head;
  return {
    spec: {
      remarks,
      head: {
        ...(title?.trim() && { name: title }),
        ...(url && { url }),
        ...(browser && { browser }),
        ...(limits && { limits }),
      },
      steps,
      accept: accept ? [accept] : [],
    },
    passwords,
    losses,
  };
}
