// An editor draws what is typed into it as ordinary text, though it may never have been sent.
import { selectAll } from '../dom/selectors.js';
import { closest, parentOf } from '../dom/tree.js';
import { editorAround } from '../widgets/editors.js';
import { isClear } from './legibility.js';

/** Less than this is in many a text by chance. */
const SHORTEST_TRACED = 4;

/** What has been typed or pasted, by the element that took it. */
const typed = new Map<Element, string>();

const unspaced = (text: string) => text.replace(/\s+/g, '');
const hasEditContext = (element: Element) => 'editContext' in element && Boolean(element.editContext);

export function watchDrafts(): void {
  const onEdit = (event: InputEvent | ClipboardEvent | DragEvent) => {
    const [target] = event.composedPath();
    if (!(target instanceof Element) || target instanceof HTMLInputElement) return;
    const text = 'clipboardData' in event ? event.clipboardData?.getData('text') : (event as InputEvent).data;
    typed.set(target, (typed.get(target) ?? '') + unspaced(text ?? ''));
  };
  for (const type of ['beforeinput', 'paste', 'drop'] as const) window.addEventListener(type, onEdit, true);
}

/** The box that draws what this element is given, for as long as it can be edited. */
function editorOf(element: Element): Element | undefined {
  const isEditable = (each: Element | null) => each instanceof HTMLElement && each.isContentEditable;
  if (hasEditContext(element)) return element.textContent ? element : (parentOf(element) ?? undefined);
  if (isEditable(element)) return closest(element, (each) => !isEditable(parentOf(each)));
  // A terminal takes keys through a hidden field too, but draws what it is sent.
  if (!element.matches('textarea:read-write:not([aria-multiline=false])')) return undefined;
  const liesOverItsCopy = isClear(getComputedStyle(element).webkitTextFillColor);
  return editorAround(element) ?? ((liesOverItsCopy && parentOf(element)) || undefined);
}

/** Gives a test for whether an element is in an editor that has been typed in. */
export function draftTest(): (element: Element) => boolean {
  if (typed.size === 0) return () => false;
  const texts = [...typed.values()].filter(({ length }) => length >= SHORTEST_TRACED);
  // The page may have built the editor anew, around the same text.
  const rebuilt = selectAll(document, '[contenteditable], textarea, [role=textbox]')
    .flatMap((field) => editorOf(field) ?? [])
    .filter(({ textContent }) => texts.some((text) => unspaced(textContent).includes(text)));
  const drafts = new Set([...[...typed.keys()].flatMap((field) => editorOf(field) ?? []), ...rebuilt]);
  return (element) => closest(element, (each) => drafts.has(each)) !== undefined;
}
