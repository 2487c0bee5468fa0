// Finds what a person means by a name.

import type { Intent } from '../../core/target.js';
import { nameKey } from '../../core/text.js';
import {
  CANDIDATES,
  CONTROLS,
  isCalled,
  isClickable,
  labelsOf,
  nativeLabelsOf,
  withoutSpares,
} from '../dom/controls.js';
import { shapesUnder } from '../dom/shapes.js';
import { visibleText } from '../dom/text.js';
import {
  closest,
  encloses,
  innermost,
  lineage,
  outermost,
  parentOf,
  type Root,
  selectAll,
  textNodesUnder,
} from '../dom/tree.js';
import { isVisible } from '../visibility/visibility.js';
import { isChoiceGroup } from '../widgets/choices.js';

/** The smallest elements whose whole visible text is this. */
export function withText(root: Root, text: string): Element[] {
  const wanted = nameKey(text);
  const found = new Set<Element>();
  for (const node of textNodesUnder(root)) {
    const start = node.length < 20 * text.length + 400 ? nameKey(node.data) : '';
    if (start === '' || !wanted.startsWith(start)) continue;
    for (const element of lineage(parentOf(node))) {
      const key = nameKey(visibleText(element));
      if (key === wanted && !(element instanceof HTMLSlotElement)) found.add(element);
      if (found.has(element) || !wanted.startsWith(key) || key === '' || element === root) break;
    }
  }
  const buttons = selectAll(root, 'input[type=submit i], input[type=button i], input[type=reset i]');
  return innermost([...found, ...buttons.filter((button) => nameKey(visibleText(button)) === wanted)]);
}

/** The custom control whose whole text this element is. */
function clickableAround(element: Element): Element | undefined {
  const text = visibleText(element);
  const outer = closest(element, (each) => isClickable(each) || visibleText(each) !== text);
  return outer && visibleText(outer) === text ? outer : undefined;
}

/** A line of its own in something clickable, such as a card's title. */
function headsClickable(element: Element): boolean {
  if (getComputedStyle(element).display.startsWith('inline')) return false;
  const outer = closest(element, isClickable);
  return outer !== undefined && !outer.matches('button') && selectAll(outer, CONTROLS).length === 0;
}

/** In a drawing, a label is no part of its shape: it is only written over it. */
function labelsClickableShape(element: Element): boolean {
  return shapesUnder(element).some(isClickable);
}

/** A group, an editor or a web component whose name is meant for the field inside it. */
function isWrapperCalled(element: Element, key: string): boolean {
  if (element.matches('form, nav, section, dialog, [role=dialog], [role=search], [role=region]'))
    return false;
  const names = [
    ...labelsOf(element),
    element.getAttribute('label'),
    element.querySelector(':scope > legend')?.textContent,
  ];
  return names.some((name) => name && nameKey(name) === key);
}

/** Tiers of candidates, surest first. Later tiers are worked out only when asked for. */
export function* namedBy(root: Root, words: string, intent: Intent): Generator<Element[]> {
  const wanted = nameKey(words);
  const named = selectAll(root, CANDIDATES[intent]).filter((each) => isCalled(each, wanted));
  const texts = withText(root, words);
  const [controls, holders] = [new Set(named), new Set(named.flatMap((control) => [...lineage(control)]))];
  const standsForNamed = (element: Element) =>
    holders.has(element) ||
    closest(element, (each) => controls.has(each)) !== undefined ||
    controls.has(element.closest('label')?.control as Element);
  const custom = () =>
    texts
      .filter((element) => !standsForNamed(element))
      .flatMap((element) => clickableAround(element) ?? [])
      .filter((element) => !element.matches('label'));

  if (intent === 'click') {
    yield innermost([...named, ...custom()]);
    yield texts.filter((each) => headsClickable(each) || labelsClickableShape(each));
  } else if (intent === 'fill' || intent === 'select') {
    // An open list has the name of the control that opened it.
    const hasOpener = named.some((each) => each.matches('[aria-expanded]'));
    yield innermost(
      named.filter((each) => !hasOpener || !each.matches('[role=listbox]:not([aria-expanded])')),
    );
    const fields = `${CANDIDATES.fill}, ${CANDIDATES.select}, [role=slider]`;
    const isFieldOrWrapper = (element: Element) =>
      element.matches(`${fields}, input[type=hidden i], button`) ||
      selectAll(element, fields).length > 0 ||
      isChoiceGroup(element);
    yield innermost([
      ...selectAll(root, fields).filter((each) => !each.matches('[role=listbox]') && isCalled(each, wanted)),
      ...texts.flatMap(labelledBy).filter(isFieldOrWrapper),
    ]);
    const wrappers = selectAll(root, '[aria-label], [aria-labelledby], [label], fieldset').filter((each) =>
      isWrapperCalled(each, wanted),
    );
    yield wrappers.flatMap((each) => withoutSpares(selectAll(each, fields)));
    yield texts.flatMap((caption) => controlBeside(caption, fields));
    const groups = innermost(wrappers.filter(isChoiceGroup));
    yield groups.length > 0 ? groups : texts.flatMap(choicesBeside);
    if (intent === 'fill') return;
    yield texts.flatMap(clickableBeside);
    for (const tier of namedBy(root, words, 'click')) yield tier.filter((each) => !leavesPage(each));
  } else if (intent === 'toggle') {
    yield innermost(named);
    yield texts.flatMap((caption) => controlBeside(caption, CANDIDATES.toggle));
    // A custom toggle looks like any other button.
    yield* namedBy(root, words, 'click');
    yield texts.flatMap(clickableBeside);
  } else if (intent === 'upload') {
    yield innermost(named);
    // The field beside a button that asks for files may well be the next question's.
    yield texts
      .filter((each) => !closest(each, isClickable))
      .flatMap((caption) => controlBeside(caption, CANDIDATES.upload));
    yield* namedBy(root, words, 'click');
    // A drop zone looks like any other text.
    yield* namedBy(root, words, 'hover');
  } else {
    yield innermost(named);
    yield texts;
  }
}

const within = (root: Element, selector: string) =>
  root.matches(selector) ? [root] : selectAll(root, selector);

/** What a label points at, though that be a hidden input, a web component or a mere `div`. */
function labelledBy(caption: Element): Element[] {
  const id = caption.closest('label')?.htmlFor;
  const target = id && (caption.getRootNode() as Document | ShadowRoot).getElementById(id);
  return target ? [target] : [];
}

/** The caption, then each wrapper that has no other text. */
function* wrappersOf(caption: Element): Generator<Element> {
  const text = nameKey(visibleText(caption));
  for (const box of lineage(caption)) {
    if (nameKey(visibleText(box)) !== text) return;
    yield box;
  }
}

/** What follows, past an editor's toolbar. */
function after(box: Element): Element | null {
  const next = box.nextElementSibling;
  return next?.matches('[role=toolbar], [class*=toolbar]') ? next.nextElementSibling : next;
}

/** Widgets give their inner parts names of their own, such as "Editor" or the present value. */
function isFree(control: Element, widget: Element): boolean {
  const hasLabel = nativeLabelsOf(control).some(isVisible);
  const isInnerPart =
    control !== widget &&
    control.matches(
      '[contenteditable], [role=combobox], [role=textbox], [role=slider], [role=spinbutton], [maxlength="1"], [autocomplete=one-time-code]',
    );
  return (
    labelsOf(control).length === 0 ||
    (isInnerPart && !hasLabel && !selectAll(widget, 'label').some(isVisible) && encloses(widget, control))
  );
}

/** The unlabelled control that a caption stands beside. */
function controlBeside(caption: Element, selector: string): Element[] {
  for (const box of wrappersOf(caption)) {
    for (const place of [box, after(box)]) {
      const controls = place ? withoutSpares(within(place, selector)) : [];
      if (place && controls.length > 0) return controls.filter((control) => isFree(control, place));
    }
  }
  return [];
}

function choicesBeside(caption: Element): Element[] {
  const next = [...wrappersOf(caption)].map(after).find(Boolean);
  return next && isChoiceGroup(next) ? [next] : [];
}

/** The custom control that follows a caption. A link or a submit button is no drop-down or toggle. */
function clickableBeside(caption: Element): Element[] {
  if (!caption.closest('label') && closest(caption, isClickable)) return [];
  const next = [...wrappersOf(caption)].map(after).find(Boolean);
  if (!next) return [];
  const [outer, ...others] = outermost(
    [next, ...selectAll(next, '*')].filter((each) => isVisible(each) && isClickable(each)),
  );
  return outer && others.length === 0 && !leavesPage(outer) ? [outer] : [];
}

function leavesPage(element: Element): boolean {
  const isSubmit = (element as HTMLButtonElement).type === 'submit' && !!(element as HTMLButtonElement).form;
  return isSubmit || element.matches('a[href]:not([href^="#"], [href^="javascript:"])');
}
