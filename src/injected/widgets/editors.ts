// Code editors draw their text themselves, and take keys through a hidden textarea or an EditContext.
import { lineage, parentOf, selectAll } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';

const WIDEST_SLIVER = 20;

export const hasEditContext = (element: Element) => 'editContext' in element && Boolean(element.editContext);

/** The code editor that gets its keys through this hidden field. */
export function editorAround(field: Element): Element | undefined {
  if (hasEditContext(field)) return field.textContent ? field : (parentOf(field) ?? undefined);
  const isKeyField =
    field.matches('textarea:not([name], [readonly], [aria-hidden=true])') && field.checkVisibility();
  if (!isKeyField) return undefined;
  const layers = [...lineage(field)].slice(0, 3);
  // The field, or its wrapper, is very narrow and follows the cursor.
  const isSliver = layers.slice(0, 2).some((each) => each.getBoundingClientRect().width <= WIDEST_SLIVER);
  if (!isSliver || getComputedStyle(field).position !== 'absolute') return undefined;
  return layers.slice(1).find((each) => isVisible(each) && each.getBoundingClientRect().height > 10);
}

export const keyFieldsIn = (widget: Element) =>
  selectAll(widget, 'textarea, [role=textbox]').filter(editorAround);

/** Some code editors are drawn as editable text. */
export function isCodeEditor(field: Element): boolean {
  const isEditableCode =
    field.matches('[contenteditable=true][role=textbox][spellcheck=false][translate=no]') &&
    getComputedStyle(field).fontFamily.includes('monospace');
  return isEditableCode || editorAround(field) !== undefined;
}

/** False if the editor does not handle pasting itself. A terminal does, but does not say so. */
export function paste(field: Element, text: string): boolean {
  if (field.ariaMultiLine === 'false') return false;
  return !field.dispatchEvent(clipboardEvent('paste', text));
}

function clipboardEvent(type: 'copy' | 'paste', text?: string): ClipboardEvent {
  const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true });
  const value = new DataTransfer();
  if (text !== undefined) value.setData('text/plain', text);
  // Firefox ignores the constructor's `clipboardData`.
  return Object.defineProperty(event, 'clipboardData', { value });
}

/** What the editor would put on the clipboard. That is all of its selection, drawn or not. */
export function selectedText(field: Element): string {
  const event = clipboardEvent('copy');
  field.dispatchEvent(event);
  const own = field instanceof HTMLTextAreaElement ? field.value : String(getSelection());
  return event.clipboardData?.getData('text/plain') || own;
}
