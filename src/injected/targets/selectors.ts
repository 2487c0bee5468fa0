// CSS selectors for an element whose text is data, and so cannot name it.
import { isStableName } from '../../core/names/meaning.js';
import type { TargetEntry } from '../../core/target.js';
import { isRoot, lineage, parentOf } from '../dom/tree.js';

export const css = (value: string): TargetEntry => ({ by: 'css', value });
export const classesOf = (element: Element) => [...element.classList].filter(isStableName);
export const tagOf = (element: Element) => CSS.escape(element.localName);

export function selectorsOf(element: Element): string[] {
  const testId = element.getAttribute('data-testid') ?? '';
  return [
    ...(isStableName(testId) ? [`[data-testid=${testId}]`] : []),
    ...(isStableName(element.id) ? [`#${element.id}`] : []),
    ...classesOf(element).map((name) => `.${name}`),
    tagOf(element),
  ];
}

/** The shortest way down from `root` that tells it from all else there. */
export function pathTo(element: Element, root: Element): string {
  const parent = parentOf(element);
  const place = [...(parent?.children ?? [])].indexOf(element) + 1;
  const own = `${tagOf(element)}:nth-child(${place})`;
  if (!parent || parent === root) return `:scope > ${own}`;
  const anchor = selectorsOf(parent).find((each) => root.querySelectorAll(each).length === 1);
  return `${anchor ?? pathTo(parent, root)} > ${own}`;
}

export function byMarkup(
  element: Element,
  isRight: (entry: TargetEntry) => boolean,
  own = selectorsOf(element),
) {
  const outer = [...lineage(parentOf(element))].filter((each) => !isRoot(each)).flatMap(selectorsOf);
  const selectors = [
    ...own,
    ...outer.flatMap((box) => own.flatMap((each) => [`${box} ${each}`, `${box} > ${each}`])),
  ];
  return selectors.map(css).find(isRight);
}
