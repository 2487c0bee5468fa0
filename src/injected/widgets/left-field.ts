// Sees what becomes of typed text as its field loses the focus, and holds back a click that would go without it.
// It waits for that: to take the focus away early would close suggestions, and save or cancel an inline editor.

import { mayMeanTyped } from '../../core/values/typed-value.js';
import { INPUT_GUARD_MS } from '../../core/waits/page-script.js';
import { native } from '../activity/jobs.js';
import { contentOf } from '../dom/control-state.js';
import { CANDIDATES, TOGGLES } from '../dom/controls.js';
import { closestMatch, encloses, focused, selectAll } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { Leaving } from './leaving.js';
import { isChoiceFor, isSearch, showsAsItem, showsOptions } from './text-uses.js';

export interface Loss {
  shown: string;
  /** If a request since then has the text, the field was cleared because it was sent. */
  mayBeSentSince?: number;
  /** Except for these addresses. A field that is cleared by the answer to its own request was refused. */
  answered?: string[];
}

/** `open` while the page is still reacting to the loss of the focus. */
export type Fate = 'focused' | 'open' | 'kept' | Loss;

const MODIFIER_OR_MOVE = /^(Tab|Shift|Control|Alt|Meta|Escape|Arrow\w+|Home|End)$/;

const watched = new Map<Ref, TypedText>();
/** What the pointer is down on. */
let pressed: Element | undefined;
/** Taken before the page's listeners are counted, so that these are not. */
const listen = window.addEventListener.bind(window);

class TypedText {
  private readonly typedAt = native.now();
  /** A key or a click may have sent the text while the field kept the focus. */
  private isUsed = false;
  /** The text has been used up, so the field may do as it likes. */
  private isFree = false;
  leaving?: Leaving;
  /** Once input has been held back, nothing may excuse the loss: the step that sent it has not acted. */
  private held?: Loss;

  constructor(
    readonly field: Element,
    readonly typed: string,
    private readonly before: string,
  ) {}

  /** What the field shows in place of the text, unless it has gone. The page may have built it again. */
  private replacement(): string | undefined {
    const { field } = this;
    const isSame = (other: Element) =>
      field.id ? other.id === field.id : other.getAttribute('name') === (field.getAttribute('name') ?? '');
    const [now, other] = field.isConnected ? [field] : selectAll(document, CANDIDATES.fill).filter(isSame);
    if (!now || other || !isVisible(now)) return undefined;
    const shown = contentOf(now);
    return mayMeanTyped(shown, this.typed, this.before) ? undefined : shown;
  }

  noteUse(): void {
    if (this.leaving) return;
    this.isUsed = true;
    // Only a form with a button for it is meant to be both left and sent. Others may save on either.
    const controls = [...((this.field as HTMLInputElement).form?.elements ?? [])];
    this.isFree ||= isSearch(this.field) || !controls.some((each) => Reflect.get(each, 'type') === 'submit');
  }

  noteLeaving(): void {
    if (this.leaving) return;
    // What changed the text before now was not the loss of the focus.
    this.isFree ||= this.replacement() !== undefined;
    this.isFree ||= pressed !== undefined && isChoiceFor(pressed, this.field, this.typed);
    if (!this.isFree) this.leaving = new Leaving(this.field, () => this.replacement());
  }

  /** The text is gone, and has not become a tag or a message. */
  private loss(): Loss | undefined {
    const { leaving } = this;
    if (leaving?.shown === undefined) return undefined;
    const { shown, mayBeSent, at, answered, changes } = leaving;
    if (shown === '' && showsAsItem(this.typed, this.field, changes.touched())) return undefined;
    return { shown, mayBeSentSince: this.isUsed ? this.typedAt : mayBeSent ? at : undefined, answered };
  }

  holdsBack(): boolean {
    const { leaving } = this;
    if (!leaving || this.isUsed || native.now() > leaving.at + INPUT_GUARD_MS) return false;
    const loss = leaving.hasRequest ? undefined : this.loss();
    this.held ??= loss && { shown: loss.shown };
    return this.held !== undefined;
  }

  /** With `leaves`, no step follows, so the field is left now. */
  async fate(leaves: boolean): Promise<Fate> {
    const { field } = this;
    if (leaves && !this.leaving && !this.isFree && !isSearch(field) && !showsOptions(field))
      (field as HTMLElement).blur();
    const { leaving, held } = this;
    if (held) return held;
    if (!leaving) return this.isFree || !field.isConnected ? 'kept' : 'focused';
    leaving.look();
    if (leaves || leaving.shown !== undefined) await leaving.ended;
    return leaving.isOver ? (this.loss() ?? 'kept') : 'open';
  }
}

function onLeave(event: Event): void {
  const [target] = event.composedPath();
  // Enter fires `change` too.
  if (event.type === 'change' && focused() === target) return;
  for (const text of watched.values()) if (text.field === target) text.noteLeaving();
}

function onInput(event: Event): void {
  const [target] = event.composedPath();
  if (watched.size === 0 || !(target instanceof Element)) return;
  // A page fires `input` itself as it clears a field.
  if (!event.isTrusted && !(event.type === 'input' && target.matches('select, :focus'))) return;
  if (event instanceof KeyboardEvent && MODIFIER_OR_MOVE.test(event.key)) return;
  const texts = [...watched.values()];
  for (const text of texts) text.leaving?.noteInput();
  if (event.type === 'input') return;
  // Other fields do not send the form, and their steps would wait in vain for an effect.
  const maySend =
    event instanceof KeyboardEvent
      ? event.key === 'Enter'
      : !closestMatch(target, `label, ${CANDIDATES.fill}, ${CANDIDATES.select}, ${TOGGLES}`);
  if (maySend && texts.some((text) => text.holdsBack())) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const text of texts)
    if (event instanceof KeyboardEvent || !encloses(text.field, target)) text.noteUse();
}

function onPointer(event: Event): void {
  const [target] = event.composedPath();
  pressed = event.type === 'pointerdown' && target instanceof Element ? target : undefined;
  if (event.type === 'pointerup' && event.isTrusted)
    for (const text of watched.values()) text.leaving?.runShortTimers();
}

function addListeners(field: Element): void {
  for (const type of ['pointerdown', 'pointerup', 'pointercancel']) listen(type, onPointer, true);
  for (const type of ['pointerup', 'mouseup', 'click', 'dblclick', 'keydown', 'input'])
    listen(type, onInput, true);
  for (const type of ['change', 'blur']) {
    listen(type, onLeave, true);
    // These may end at a shadow root.
    field.getRootNode().addEventListener(type, onLeave, true);
  }
}

/** Gives the field's value. `before` is what it held before it was typed in. */
export function watchTyped(field: Element, typed: string, before: string): string {
  addListeners(field);
  if (focused() === field) watched.set(refOf(field), new TypedText(field, typed, before));
  else watched.delete(refOf(field));
  return contentOf(field);
}

export function unwatchTyped(ref: Ref): void {
  watched.delete(ref);
}

export async function fateOfTyped(ref: Ref, typed: string, leaves: boolean): Promise<Fate> {
  const text = watched.get(ref);
  // A later step may have filled the field again.
  const fate = text?.typed === typed ? await text.fate(leaves) : 'kept';
  if (fate !== 'open' && fate !== 'focused' && watched.get(ref)?.typed === typed) watched.delete(ref);
  return fate;
}
