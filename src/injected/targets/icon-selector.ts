// Selectors for controls that only a picture tells from the others.
import { ICON_CLASS, iconPartOf, partsOf } from '../digest/guess-name.js';
import { classesOf, tagOf } from './selectors.js';

const SHAPES = 'svg :is(path, circle, ellipse, line, polygon, polyline, rect, use)';
const MOST_SHAPES = 12;
const GEOMETRY = /^(d|points|href|r|c?[xy][12]?)$/;

const cssString = (text: string) =>
  `"${text.replace(/["\\\p{Cc}]/gu, (char) => `\\${char.charCodeAt(0).toString(16)} `)}"`;

/** Each shape in its place, since a plus is a minus with one more line. */
function selectorByDrawing(element: Element): string | undefined {
  const shapes = [...element.querySelectorAll(SHAPES)].slice(0, MOST_SHAPES).map((shape) => {
    const siblings = [...(shape.parentElement?.children ?? [])];
    const geometry = [...shape.attributes]
      .filter(({ localName }) => GEOMETRY.test(localName))
      .map(({ prefix, localName, value }) => `[${prefix ? '*|' : ''}${localName}=${cssString(value)}]`);
    const place = `:nth-child(${siblings.indexOf(shape) + 1})${shape.nextElementSibling ? '' : ':last-child'}`;
    return `:has(${shape.localName}${geometry.join('')}${place})`;
  });
  return shapes.length > 0 ? tagOf(element) + shapes.join('') : undefined;
}

/** A style sheet may draw the icon for any class. */
function selectorByClasses(element: Element): string {
  const [own, ...inner] = partsOf(element).map((part) =>
    classesOf(part)
      .map((name) => `.${CSS.escape(name)}`)
      .join(''),
  );
  return tagOf(element) + own + inner.map((classes) => classes && `:has(${classes})`).join('');
}

/** For controls with the same icon. */
export function selectorByIcon(element: Element): string | undefined {
  const part = iconPartOf(element);
  if (!part) {
    const isBlankButton = element.matches('a, button, [role=button]') && !element.querySelector('img');
    return selectorByDrawing(element) ?? (isBlankButton ? selectorByClasses(element) : undefined);
  }
  const classes = [...part.classList].filter((name) => ICON_CLASS.test(name));
  const attributes = ['data-icon', 'icon', 'data-testid', 'src', 'href'].flatMap((name) => {
    const value = part.getAttribute(name);
    // A link's address is its record's, and a file's query is its version.
    const isOfIcon = value && !(name === 'href' && part.matches('a'));
    const [path, query] = isOfIcon ? value.split('?') : [];
    return path ? `[${name}${query === undefined ? '' : '^'}=${cssString(path)}]` : [];
  });
  const marks = [...classes.map((name) => `.${CSS.escape(name)}`), ...attributes].join('');
  return tagOf(element) + (part === element ? marks : `:has(${marks})`);
}
