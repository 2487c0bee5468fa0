// Finds what a person means by a name.
import type { Intent } from '../../core/target.js';
import { nameKey } from '../../core/text.js';
import { CANDIDATES, CONTROLS, isClickable, labelsOf, namesOf } from './controls.js';
import { selectAll } from './css.js';
import { visibleText } from './text.js';
import { closest, encloses, innermost, lineage, parentOf, type Root, textNodesUnder } from './tree.js';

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

/** The unlabelled control that a caption stands beside, where the page has not tied the two. */
function controlBeside(caption: Element, selector: string): Element[] {
  const text = nameKey(visibleText(caption));
  for (const box of lineage(caption)) {
    const inside = selectAll(box, selector);
    const sibling = box.nextElementSibling;
    const beside = sibling ? (sibling.matches(selector) ? [sibling] : selectAll(sibling, selector)) : [];
    const controls = inside.length > 0 ? inside : beside;
    if (controls.length > 0) return controls.filter((control) => labelsOf(control).length === 0);
    const parent = parentOf(box);
    if (!parent || nameKey(visibleText(parent)) !== text) break;
  }
  return [];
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
  } else if (intent === 'fill' || intent === 'select' || intent === 'toggle' || intent === 'upload') {
    yield innermost(named);
    // The field beside a button that asks for files may well be the next question's.
    const captions = intent === 'upload' ? texts.filter((each) => !closest(each, isClickable)) : texts;
    yield captions.flatMap((caption) => controlBeside(caption, CANDIDATES[intent]));
    // A home-made toggle looks like any other button, and a drop zone like any other text.
    if (intent === 'toggle' || intent === 'upload') yield* namedBy(root, words, 'click');
    if (intent === 'upload') yield* namedBy(root, words, 'hover');
  } else {
    yield innermost(named);
    yield texts;
  }
}
