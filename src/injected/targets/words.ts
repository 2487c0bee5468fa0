// Finds what a person means by a name.
import type { Intent } from '../../core/target.js';
import { nameKey } from '../../core/text.js';
import { CANDIDATES, CONTROLS, isClickable, labelsOf, namesOf } from '../dom/controls.js';
import { selectAll } from '../dom/selectors.js';
import { visibleText } from '../dom/text.js';
import { closest, encloses, innermost, lineage, parentOf, type Root, textNodesUnder } from '../dom/tree.js';
import { clickableBeside, controlBeside, labelledBy, leavesPage } from './captions.js';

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

/** The home-made control whose whole text this element is. */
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
  const named = selectAll(root, CANDIDATES[intent]).filter((element) =>
    namesOf(element).some((name) => nameKey(name) === wanted),
  );
  const texts = withText(root, words);
  const standsForNamed = (element: Element) =>
    named.some((control) => encloses(control, element) || encloses(element, control)) ||
    named.includes(element.closest('label')?.control as Element);
  const homeMade = () =>
    texts
      .filter((element) => !standsForNamed(element))
      .flatMap((element) => clickableAround(element) ?? [])
      .filter((element) => !element.matches('label'));

  if (intent === 'click') {
    yield innermost([...named, ...homeMade()]);
    yield texts.filter(headsClickable);
  } else if (intent === 'fill' || intent === 'select') {
    // An open list has the name of the control that opened it.
    const closed = named.filter(
      (each) =>
        !each.matches('[role=listbox]') ||
        !named.some((other) => other.matches('[aria-expanded]')) ||
        each.matches('[aria-expanded]'),
    );
    yield innermost(closed);
    const fields = `${CANDIDATES.fill}, ${CANDIDATES.select}, [role=slider]`;
    const isCalled = (element: Element) => namesOf(element).some((name) => nameKey(name) === wanted);
    const isFieldOrWrapper = (element: Element) =>
      element.matches(`${fields}, input[type=hidden i], button`) || selectAll(element, fields).length > 0;
    yield innermost([
      ...selectAll(root, fields).filter((each) => !each.matches('[role=listbox]') && isCalled(each)),
      ...texts.flatMap(labelledBy).filter(isFieldOrWrapper),
    ]);
    yield selectAll(root, '[aria-label], [aria-labelledby], [label], fieldset')
      .filter((each) => isWrapperCalled(each, wanted))
      .flatMap((each) => selectAll(each, fields));
    yield texts.flatMap((caption) => controlBeside(caption, fields));
    if (intent === 'fill') return;
    yield texts.flatMap(clickableBeside);
    for (const tier of namedBy(root, words, 'click')) yield tier.filter((each) => !leavesPage(each));
  } else if (intent === 'toggle') {
    yield innermost(named);
    yield texts.flatMap((caption) => controlBeside(caption, CANDIDATES.toggle));
    // A home-made toggle looks like any other button.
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
