import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import type { Field } from '../core/field.js';
import { settle } from './settle.js';

function readsImages(field: Field): boolean {
  if ('page' in field) return false;
  if ('each' in field) return Object.values(field.fields).some(readsImages);
  return field.attr?.toLowerCase() === 'src' || field.as === 'markdown' || field.as === 'html';
}

/** Scrolls to each image that was just read and may be a placeholder. True if the fields must be read again. */
export async function loadLazyImages(tab: Tab, fields: Field[], deadline: Deadline): Promise<boolean> {
  if (!fields.some(readsImages)) return false;
  let hasScrolled = false;
  // As in a list, each scroll has the step's whole timeout.
  while ((await tab.callAll(deadline.renewed(), 'showLazyImage')).includes(true)) {
    hasScrolled = true;
    await settle(tab, deadline.renewed(), { scrolling: true });
  }
  return hasScrolled;
}
