// What a form refuses. A browser's own validation bubble is no part of the page, so no text or screenshot has it.
import { collapseSpaces } from '../../core/text.js';
import { isVisible } from '../visibility/visibility.js';
import { isField, standInFor } from './control-state.js';
import { namesOf } from './controls.js';
import { visibleText } from './text.js';
import { selectAll } from './tree.js';

const MOST_REFUSALS = 8;

function reasonOf(field: Element): string {
  if (isField(field) && field.validationMessage) return field.validationMessage;
  const ids = field.getAttribute('aria-errormessage') ?? field.getAttribute('aria-describedby') ?? '';
  const root = field.getRootNode() as Document | ShadowRoot;
  const notes = ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
  return notes.map(visibleText).join(' ');
}

/** A line for each field that is marked as wrong. */
export function refusals(): string[] {
  return selectAll(document, ':user-invalid, [aria-invalid=true]')
    .filter((field) => isVisible(field) || standInFor(field))
    .slice(0, MOST_REFUSALS)
    .map((field) =>
      collapseSpaces(`The field "${namesOf(field)[0] ?? ''}" is not valid. ${reasonOf(field)}`),
    );
}
