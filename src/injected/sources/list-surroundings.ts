// What shows that a list has gained something that is no item, or has an item that its sources leave out.
import { visibleText } from '../dom/text.js';
import { lineage, parentOf } from '../dom/tree.js';
import { classesOf } from '../targets/selectors.js';
import { boxesAround, counterpartOf, kindOf, runsIn, shapeOf, shownUnder } from './shapes.js';

const tagPathOf = (element: Element) => [...lineage(element)].map(({ localName }) => localName).join();

/** What stands among the items, or is built like one at their depth, and is not taken. */
function leftOut(roots: Element[], items: Element[]): string[] {
  const taken = new Set(items);
  const [tags, paths] = [new Set(items.map(({ localName }) => localName)), new Set(items.map(tagPathOf))];
  const [boxes, shapes] = [new Set(items.map(parentOf)), new Set(items.map(shapeOf))];
  const isAlike = (other: Element) =>
    tags.has(other.localName) && shapes.has(shapeOf(other)) && paths.has(tagPathOf(other));
  return roots
    .flatMap(shownUnder)
    .filter((other) => !taken.has(other) && (boxes.has(parentOf(other)) || isAlike(other)))
    .map((other) => `not ${[other, ...boxesAround(other)].map(kindOf)} ${isAlike(other)}`);
}

/** One plain text in place of the items may say that there are none. */
function mayBeMessage([item, second]: Element[]): boolean {
  const [run, more] = item && !second ? runsIn(item) : [];
  return run !== undefined && !more && classesOf(run.holder).length === 0 && !run.holder.closest('a');
}

export function aroundItems(roots: Element[], items: Element[]): string[] {
  const [first] = items;
  if (!first) return [];
  // A state that all the items had may be what the question asks for.
  const shared = classesOf(first).filter((name) => items.every((item) => item.classList.contains(name)));
  return [
    ...items.map((item) => `item ${kindOf(item)}`),
    ...(items.length > 1 ? [`all ${shared.sort()}`] : []),
    ...leftOut(roots, items),
    ...(mayBeMessage(items) ? ['alone'] : []),
  ];
}

/** What the items without a match have in its place, or what only they have. It may be their way of giving the value. */
export function insteadOfMatches(items: Element[], matches: Element[][]): string[] {
  const lacking = items.filter((_, index) => !matches[index]?.length);
  if (lacking.length === 0) return [];
  const having = items.filter((_, index) => matches[index]?.length);
  const usual = new Set(having.flatMap(shownUnder).map(kindOf));
  const [[item], [match]] = [having, matches.flat()];
  const inPlace = lacking.flatMap((other) => (item && match && counterpartOf(match, item, other)) ?? []);
  return [
    ...lacking.flatMap(shownUnder).filter((each) => !usual.has(kindOf(each))),
    ...inPlace.filter((each) => visibleText(each) !== ''),
  ].map((each) => `instead ${kindOf(each)}`);
}
