// Remembers when each part of the page last changed, to tell a new answer from those before it.

import { contentOf, isField } from '../dom/control-state.js';
import { closestMatch, descendants, lineage, textNodesUnder } from '../dom/tree.js';
import { intercept, native } from './jobs.js';

export interface Change {
  text: string;
  /** A `copy` was drawn again, but says what the page said before. */
  age: 'old' | 'copy' | 'changed' | 'new';
  changedAt: number;
  isBusy: boolean;
}

/** The page just before an input. */
export interface PageBefore {
  at: number;
  text: string;
  /** What stood in the field that was last typed in, or else on the suggestion that was pressed. */
  question: string;
}

const REMEMBERED_INPUTS = 4;

const startedAt = native.now();
const addedAt = new WeakMap<Node, number>();
const editedAt = new WeakMap<Node, number>();
const beforeInputs: PageBefore[] = [];
let lastEdited: EventTarget | undefined;
let lastChange = startedAt;

export const lastChangeAt = () => lastChange;
export const wholeText = () => document.body?.textContent ?? '';

export function watchChanges(): void {
  const observer = new MutationObserver((records) => {
    const now = native.now();
    lastChange = now;
    for (const { target, addedNodes } of records) {
      editedAt.set(target, now);
      for (const node of addedNodes) addedAt.set(node, now);
    }
  });
  const observe = (root: Node) =>
    observer.observe(root, { subtree: true, childList: true, characterData: true });
  observe(document);
  intercept(Element.prototype, 'attachShadow', (proceed, args) => {
    const root = proceed(args) as ShadowRoot;
    observe(root);
    return root;
  });
  const onInput = (event: Event) => {
    const field = lastEdited instanceof Element ? lastEdited : undefined;
    const typed = field && isField(field) ? field.value : (field?.textContent ?? '');
    const [pressed] = event.composedPath();
    const question = typed.trim() || (pressed instanceof Element ? pressed.textContent : '');
    const before = { at: native.now(), text: wholeText(), question };
    if (beforeInputs.push(before) > REMEMBERED_INPUTS) beforeInputs.shift();
  };
  const onEdit = (event: Event) => {
    [lastEdited] = event.composedPath();
  };
  for (const type of ['beforeinput', 'input']) window.addEventListener(type, onEdit, true);
  for (const type of ['pointerdown', 'keydown']) window.addEventListener(type, onInput, true);
}

function latest(nodes: Iterable<Node>, times: WeakMap<Node, number>): number {
  return [...nodes].reduce((last, node) => Math.max(last, times.get(node) ?? 0), startedAt);
}

export function pageBefore(since: number): PageBefore | undefined {
  return beforeInputs.find(({ at }) => at >= since);
}

/** In a document that the action loaded, everything looks new. */
export const wasLoadedSince = (since: number) => startedAt >= since;

function wasSaidBefore({ textContent }: Element, since: number): boolean {
  const before = pageBefore(since)?.text;
  const countIn = (text: string) => text.split(textContent).length - 1;
  return !!textContent && !!before?.includes(textContent) && countIn(wholeText()) <= countIn(before);
}

export function changeOf(element: Element, since: number): Change {
  const added = latest(lineage(element), addedAt);
  const parts = [element, ...descendants(element), ...textNodesUnder(element)];
  const changedAt = Math.max(added, latest(parts, editedAt), latest(parts, addedAt));
  const ageOf = (): Change['age'] => {
    // Nothing tells when a field's value was set.
    if (changedAt < since) return isField(element) ? 'copy' : 'old';
    if (wasSaidBefore(element, since)) return 'copy';
    return added >= since ? 'new' : 'changed';
  };
  const isBusy = closestMatch(element, '[aria-busy=true]') !== undefined;
  return { text: contentOf(element), age: ageOf(), changedAt, isBusy };
}
