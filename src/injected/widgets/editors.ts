// Code editors draw their text themselves, and take keys through a hidden textarea.
import { lineage, selectAll } from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';

const WIDEST_SLIVER = 20;

/** The code editor that gets its keys through this hidden textarea. */
export function editorAround(field: Element): Element | undefined {
  const isKeyField =
    field.matches('textarea:not([name], [readonly], [aria-hidden=true])') && field.checkVisibility();
  if (!isKeyField) return undefined;
  const layers = [...lineage(field)].slice(0, 3);
  // The field, or its wrapper, is very narrow and follows the cursor.
  const isSliver = layers.slice(0, 2).some((each) => each.getBoundingClientRect().width <= WIDEST_SLIVER);
  if (!isSliver || getComputedStyle(field).position !== 'absolute') return undefined;
  return layers.slice(1).find((each) => isVisible(each) && each.getBoundingClientRect().height > 10);
}

export const keyFieldsIn = (widget: Element) => selectAll(widget, 'textarea').filter(editorAround);

/** What the editor would put on the clipboard. That is all of its selection, drawn or not. */
export function selectedText(field: Element): string {
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }));
  return clipboardData.getData('text/plain') || (field as HTMLTextAreaElement).value;
}
