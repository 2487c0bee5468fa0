// The words beside a value that say what it is.
import { visibleText } from '../dom/text.js';
import { isRoot, lineage } from '../dom/tree.js';

const NAMES_WHAT_FOLLOWS = 'h1, h2, h3, h4, h5, h6, td, th, dt, label';

type Side = 'previousSibling' | 'nextSibling';

const textOf = (node: Node) =>
  node instanceof Element ? visibleText(node) : node instanceof Text ? node.data.trim() : '';

function beside(node: Node, side: Side, wanted = /\S/): Node | undefined {
  for (let other = node[side]; other; other = other[side]) if (wanted.test(textOf(other))) return other;
  return undefined;
}

/**
 * The words before it, if their markup makes them a label or nothing else precedes them. A figure may also
 * stand over its caption. Nothing outside `item` counts.
 */
export function captionOf(element: Element, isFigure: boolean, item?: Element): string {
  const box = [...lineage(element)].find(
    (each) =>
      each === item ||
      isRoot(each) ||
      beside(each, 'previousSibling', /\p{L}/u) ||
      beside(each, 'nextSibling', /\p{L}/u),
  );
  if (!box || box === item || isRoot(box)) return '';
  const before = beside(box, 'previousSibling', /\p{L}/u);
  if (before) {
    const isLabel = !(before instanceof Element) || before.matches(NAMES_WHAT_FOLLOWS);
    return isLabel || !beside(before, 'previousSibling') ? textOf(before) : '';
  }
  const after = isFigure ? beside(box, 'nextSibling', /\p{L}/u) : undefined;
  return after && !beside(after, 'nextSibling') ? textOf(after) : '';
}
