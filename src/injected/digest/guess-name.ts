// What a person would call a control that has no name.
import { clip, collapseSpaces } from '../../core/text.js';
import { CANDIDATES, CONTROLS, TOGGLES } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { lineage, parentOf } from '../dom/tree.js';
import { captionOf } from '../fingerprint/surroundings.js';

const TOOLTIPS = /^(aria-label|title|alt|data-([\w-]+-)?(title|tooltip|tip)(-content)?|data-tippy-content)$/;
export const ICON_CLASS =
  /^(?:fa|bi|mdi|ti|ri|pi|ph|la|lucide|feather|octicon|codicon|(?:[\w-]*-)?\w*icons?)-(.+)/;
/** Classes that say how an icon is drawn, and not which one it is. */
const ICON_STYLE = /^(solid|regular|light|thin|brands|fw|xs|sm|md|lg|xl|\d+x|spin|small|medium|large|only)$/;
const LONGEST_CAPTION = 60;
const MOST_PARTS = 12;

const wordsIn = (identifier: string) =>
  identifier
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);

export const partsOf = (element: Element) => [element, ...element.querySelectorAll('*')].slice(0, MOST_PARTS);

function tooltipOf(element: Element): string | undefined {
  const isWrapper = (box: Element) =>
    box.textContent.trim() === element.textContent.trim() && box.querySelectorAll(CONTROLS).length <= 1;
  const wrappers = [...lineage(parentOf(element))].slice(0, 2).filter(isWrapper);
  return [...partsOf(element), ...wrappers]
    .flatMap((each) => [...each.attributes].filter(({ name }) => TOOLTIPS.test(name)))
    .map(({ value }) => value.trim())
    .find(Boolean);
}

function iconIn(part: Element): string | undefined {
  const file = part.matches('img, use, image') && (part.getAttribute('src') ?? part.getAttribute('href'));
  const byClass = [...part.classList].flatMap((name) => ICON_CLASS.exec(name)?.[1] ?? []);
  return [
    part.getAttribute('data-icon') ?? part.getAttribute('icon'),
    /^(\w+)Icon$/.exec(part.getAttribute('data-testid') ?? '')?.[1],
    byClass.findLast((name) => !ICON_STYLE.test(name)),
    file && !file.startsWith('data:') && /(?<=#)[\w-]+$|[\w-]+(?=\.\w+(\?|$))/.exec(file)?.[0],
  ].find((name): name is string => Boolean(name));
}

export const iconPartOf = (element: Element) =>
  partsOf(element).findLast((part) => (part.checkVisibility() || part.localName === 'use') && iconIn(part));

function iconOf(element: Element): string | undefined {
  const part = iconPartOf(element);
  const icon = part && iconIn(part);
  return icon && [...wordsIn(icon).filter((word) => word !== 'icon' && word.length > 1), 'icon'].join(' ');
}

/** A box's caption follows it, and any other field's comes before it. */
function captionBeside(field: Element): string | undefined {
  const side = field.matches(TOGGLES) ? 'nextSibling' : 'previousSibling';
  for (let node = field[side]; node; node = node[side]) {
    if (node instanceof Element && (node.matches(CONTROLS) || node.querySelector(CONTROLS))) break;
    const text = node instanceof Element ? visibleText(node) : node instanceof Text ? node.data : '';
    if (/\p{L}/u.test(text)) return text.trim().length <= LONGEST_CAPTION ? text : undefined;
  }
  return captionOf(field);
}

/** From its tooltip, the text beside a field, or its icon. Empty if it has none of these. */
export function guessName(element: Element): string {
  const isField = element.matches(`${CANDIDATES.fill}, ${CANDIDATES.select}, ${TOGGLES}`);
  return collapseSpaces(tooltipOf(element) ?? (isField ? captionBeside(element) : iconOf(element)) ?? '');
}

/** What its makers call it. The end of such a name says the most, and an icon's class says nothing new. */
export function markOf(element: Element, byClassToo: boolean): string | undefined {
  const mark = partsOf(element)
    .flatMap((each) => [each.getAttribute('name'), each.id, byClassToo && each.classList[0]])
    .find(Boolean);
  return mark ? clip(wordsIn(mark).slice(-3).join('-'), 30) : undefined;
}
