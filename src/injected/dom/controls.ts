// What kind of control an element is, and what it is called.

import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import type { Intent } from '../../core/target.js';
import { clip, collapseSpaces, nameKey } from '../../core/text.js';
import { intercept } from '../activity/jobs.js';
import { remembered } from '../visibility/still.js';
import { isVisible } from '../visibility/visibility.js';
import { visibleText } from './text.js';
import { isRoot, lineage, parentOf, selectAll, type Tree } from './tree.js';

const roles = (...names: string[]) => names.map((name) => `[role~=${name}]`).join(', ');
const typeIsNot = (...types: string[]) => types.map((type) => `:not([type=${type} i])`).join('');

const TEXT_INPUT = `input${typeIsNot('hidden', 'checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image')}`;
const FIELDS = `${TEXT_INPUT}, textarea, [contenteditable]:not([contenteditable=false]), ${roles('textbox', 'searchbox', 'spinbutton')}`;
const CHOOSERS = `select, input[list], [aria-haspopup=listbox], ${roles('combobox', 'listbox')}`;
export const NATIVE_TOGGLES = 'input[type=checkbox i], input[type=radio i]';
export const TOGGLES = `${NATIVE_TOGGLES}, [aria-pressed], [aria-checked], ${roles('checkbox', 'radio', 'switch')}`;
export const CONTROLS = [
  'a[href], area[href], button, summary, input:not([type=hidden i])',
  roles('button', 'link', 'tab', 'menuitem', 'option', 'treeitem', 'slider'),
  FIELDS,
  CHOOSERS,
  TOGGLES,
].join(', ');
const NAMED = `${CONTROLS}, output, meter, progress, img[alt], [aria-label], [aria-labelledby], [title]`;

/** The elements that words can name, by what the step wants of them. */
export const CANDIDATES: Record<Intent, string> = {
  click: CONTROLS,
  fill: FIELDS,
  select: CHOOSERS,
  toggle: TOGGLES,
  upload: 'input[type=file i]',
  hover: NAMED,
  read: NAMED,
  attribute: NAMED,
};

const listeningForClicks = new WeakSet<EventTarget>();
const listeningForKeys = new WeakSet<EventTarget>();

/** A custom control can only be recognised by its event listeners. */
export function watchClickListeners(): void {
  intercept(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    const [type, owner] = [String(args[0]), (target ?? window) as EventTarget];
    if (/^(click|dblclick|contextmenu|(mouse|pointer)(down|up))$/.test(type)) listeningForClicks.add(owner);
    if (/^key(down|press|up)$/.test(type)) listeningForKeys.add(owner);
    return proceed(args);
  });
}

export function listensForKeys(target: EventTarget): boolean {
  const { onkeydown, onkeypress, onkeyup } = target as HTMLElement;
  return listeningForKeys.has(target) || Boolean(onkeydown ?? onkeypress ?? onkeyup);
}

/** Whether anything would hear a key that is pressed in it. */
export function areKeysHeard(element: Element): boolean {
  const path = [...lineage(element)].flatMap((each) => [each, each.getRootNode()]);
  return [...path, window].some(listensForKeys);
}

export function isClickable(element: Element): boolean {
  if (isRoot(element)) return false;
  if (element.matches(`${CONTROLS}, a, [onclick], [ondblclick], [oncontextmenu], [tabindex="0"]`))
    return true;
  if (listeningForClicks.has(element) || (element as HTMLElement).onclick) return true;
  const hasPointerCursor = (each: Element | null) =>
    each !== null && getComputedStyle(each).cursor === 'pointer';
  return hasPointerCursor(element) && !hasPointerCursor(parentOf(element));
}

export function roleOf(element: Element): string | undefined {
  return getRole(element) ?? (element.matches(FIELDS) ? 'textbox' : undefined);
}

/** A control's own `labels` searches the whole tree, which is too slow to do for each row of a long table. */
const labelsByControl = remembered((tree: Tree) => {
  const labels = new Map<Element | null, Element[]>();
  for (const label of tree.querySelectorAll('label'))
    labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
  return labels;
});

export const nativeLabelsOf = (element: Element) =>
  ('labels' in element && labelsByControl(element.getRootNode() as Tree).get(element)) || [];

export function nameOf(element: Element): string {
  // The library asks for `labels`, which is slow on a native control and may be anything on a page's own.
  const own = Reflect.getOwnPropertyDescriptor(element, 'labels');
  Reflect.defineProperty(element, 'labels', { value: nativeLabelsOf(element), configurable: true });
  try {
    return collapseSpaces(computeAccessibleName(element, { computedStyleSupportsPseudoElements: false }));
  } finally {
    if (own) Reflect.defineProperty(element, 'labels', own);
    else Reflect.deleteProperty(element, 'labels');
  }
}

export function labelElementsOf(element: Element): Element[] {
  const tree = element.getRootNode() as Tree;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  return [...nativeLabelsOf(element), ...ids.flatMap((id) => tree.getElementById(id) ?? [])];
}

export function labelsOf(element: Element): string[] {
  const labels = labelElementsOf(element).map((label) => visibleText(label) || (label.textContent ?? ''));
  return [...labels, element.getAttribute('aria-label') ?? '', captionBefore(element)].filter(Boolean);
}

/** A label that is wrapped around a widget takes in the widget's text too. This is the part before it. */
function captionBefore(field: Element): string {
  const label = field.matches(NATIVE_TOGGLES) ? null : field.closest('label');
  if (label?.control !== field) return '';
  const nodes = [...label.childNodes];
  const end = nodes.findIndex((node) => node.contains(field));
  const textOf = (node: Node) =>
    node instanceof Element ? visibleText(node) : node instanceof Text ? node.data : '';
  return collapseSpaces(nodes.slice(0, end).map(textOf).join(''));
}

export function placeholdersOf(element: Element): string[] {
  return ['placeholder', 'aria-placeholder', 'data-placeholder'].flatMap(
    (name) => element.getAttribute(name) || [],
  );
}

/** Everything that the element may be called. A field is never called by what was typed into it. */
export function namesOf(element: Element): string[] {
  // A hidden control keeps its name, so that a miss can say that it is there.
  const text = element.checkVisibility() ? visibleText(element) : collapseSpaces(element.textContent);
  const own = element.matches(FIELDS) ? '' : text;
  const isPlain = own !== '' && element.childElementCount === 0 && !element.hasAttribute('aria-labelledby');
  const names = [isPlain ? '' : nameOf(element), ...labelsOf(element), ...placeholdersOf(element), own];
  return [...new Set(names.filter(Boolean))];
}

const SELF_NAMED = ':is(a, button):not([aria-label], [aria-labelledby], [role], [contenteditable])';

/** Most of a page's controls are links with one text, and their source rules them out with no look at their styles. */
export function isCalled(element: Element, key: string): boolean {
  const fits = (name: string | null) => name !== null && nameKey(name) === key;
  const { firstChild, lastChild } = element;
  const isPlain = firstChild instanceof Text && firstChild === lastChild && element.matches(SELF_NAMED);
  const mayFit =
    !isPlain ||
    [firstChild.data, element.getAttribute('title'), ...placeholdersOf(element)].some(fits) ||
    labelElementsOf(element).length > 0;
  return mayFit && namesOf(element).some(fits);
}

/** A field that neither the keyboard nor a screen reader can reach only serves another one. */
export function withoutSpares(fields: Element[]): Element[] {
  const used = fields.filter((each) => !each.matches('[aria-hidden=true][tabindex="-1"]'));
  return used.length > 0 ? used : fields;
}

/** The control that a label or a wrapper stands for, or else the element itself. */
export function controlOf(element: Element, selector: string): Element {
  if (element.matches(selector)) return element;
  const labelled = element.closest('label')?.control;
  if (labelled?.matches(selector)) return labelled;
  const inside = withoutSpares(selectAll(element, selector));
  // Widgets keep spare fields out of sight.
  const [only, ...others] = inside.length > 1 ? inside.filter(isVisible) : inside;
  return only && others.length === 0 ? only : element;
}

/** A short description for messages, with the row or card that tells look-alikes apart. */
export function describe(element: Element): string {
  const name = namesOf(element)[0];
  const row = parentOf(element)?.closest(
    'tr, li, article, fieldset, form, section, nav, dialog, header, footer',
  );
  const place = row && visibleText(row);
  return [
    roleOf(element) ?? `<${element.localName}>`,
    name && `"${clip(name, 60)}"`,
    element.id ? `#${element.id}` : !name && element.classList[0] && `.${element.classList[0]}`,
    place && place !== name && `in "${clip(place, 60)}"`,
  ]
    .filter(Boolean)
    .join(' ');
}
