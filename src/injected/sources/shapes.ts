// What an element is like, whatever data it holds.
import { collapseSpaces } from '../../core/text.js';
import { descendants, isRoot, lineage, parentOf, textNodesUnder } from '../dom/tree.js';
import { classesOf } from '../targets/selectors.js';

export const kindOf = (element: Element) => [element.localName, ...classesOf(element).slice(0, 1)].join('.');
export const shownUnder = (root: Element) => descendants(root).filter((each) => each.checkVisibility());
export const shapeOf = ({ children }: Element) => [...children].map(({ localName }) => localName).join();
export const boxesAround = (element: Element) =>
  [...lineage(parentOf(element))].filter((box) => !isRoot(box));

/** The element that stands in `other` where this one stands in `box`, if it has the same tag. */
export function counterpartOf(element: Element, box: Element, other: Element): Element | undefined {
  const parent = element.parentElement;
  if (element === box || !parent) return element === box ? other : undefined;
  const found = counterpartOf(parent, box, other)?.children[[...parent.children].indexOf(element)];
  return found?.localName === element.localName ? found : undefined;
}

/** Text that no markup interrupts. */
export interface Run {
  text: string;
  holder: Element;
}

export function runsIn(box: Element): Run[] {
  const runs: Run[] = [];
  for (const node of textNodesUnder(box)) {
    const holder = parentOf(node);
    if (!holder?.checkVisibility()) continue;
    // A framework may write one text as several nodes, with comments between them.
    let before = node.previousSibling;
    while (before instanceof Comment) before = before.previousSibling;
    const last = before instanceof Text ? runs.at(-1) : undefined;
    if (last) last.text += node.data;
    else runs.push({ text: node.data, holder });
  }
  return runs.map((run) => ({ ...run, text: collapseSpaces(run.text) })).filter(({ text }) => text !== '');
}
