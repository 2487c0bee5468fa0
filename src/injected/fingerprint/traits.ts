// An element's own properties, which do not depend on its place in the page.
import type { Kind } from '../../core/fingerprint.js';
import { isStableName } from '../../core/names/meaning.js';
import { collapseSpaces } from '../../core/text.js';
import { isPassword } from '../dom/control-state.js';
import { CANDIDATES, isClickable, labelElementsOf, namesOf, TOGGLES } from '../dom/controls.js';
import { lineage } from '../dom/tree.js';
import { captionOf, INPUTS } from './surroundings.js';

/** Where a link leads, unless it only runs a script. */
export function hrefOf(element: Element): string | undefined {
  if (!(element instanceof HTMLAnchorElement) || element.matches('[data-method], [data-turbo-method]'))
    return;
  if (/^(?:#!?|javascript:.*)?$/i.test(element.getAttribute('href')?.trim() ?? '')) return undefined;
  const { origin, host, pathname, search, hash } = element;
  if (origin !== location.origin) return host ? host + pathname + search : element.href;
  return element.getAttribute('href')?.startsWith('#') ? hash : pathname + search + hash;
}

export function kindOf(element: Element): Kind {
  const { type, form } = element as HTMLInputElement;
  if (element.matches('input[type=file i]')) return 'file';
  if (element.matches('input[type=radio i], [role=radio]')) return 'radio';
  if (element.matches(TOGGLES)) return 'toggle';
  if (isPassword(element)) return 'password';
  if (element.matches(CANDIDATES.fill)) return 'field';
  if (element.matches(CANDIDATES.select)) return 'chooser';
  // A form with no fields is only a way to send a POST, and its button may have been a link.
  if (form?.querySelector(INPUTS) && (type === 'submit' || type === 'image')) return 'submit';
  return hrefOf(element) ? 'link' : isClickable(element) ? 'button' : 'other';
}

export function marksOf(element: Element): string[] {
  const own = (attribute: string) => element.getAttribute(attribute) ?? '';
  const value = element.matches('[type=radio i], [type=checkbox i], button[value]') ? own('value') : '';
  return [
    ...['id', 'data-testid'].flatMap((name) => (isStableName(own(name)) ? `${name}=${own(name)}` : [])),
    ...(/^[a-z_][a-z_.[\]-]*\d?$/i.test(own('name')) ? [`name=${own('name')}${value && `:${value}`}`] : []),
  ];
}

/** Its own classes, and what its icon is called. */
export function classesOf(element: Element): string[] {
  const icons = [...element.querySelectorAll('i, svg, span, use, img')].slice(0, 3);
  const files = icons.flatMap(
    (icon) =>
      /([\w-]+)(?:\.\w+)?$/.exec(icon.getAttribute('href') ?? icon.getAttribute('src') ?? '')?.[1] ?? [],
  );
  const names = [element, ...icons].flatMap((each) => [...each.classList]);
  return [...new Set([...names, ...files])].filter(isStableName).slice(0, 8);
}

export function valuesOf(element: Element): string[] {
  return [...lineage(element)]
    .slice(0, 4)
    .flatMap((box) => [...box.attributes])
    .flatMap(({ name, value }) =>
      /^(id$|data-(?!.*(index|row$|pos))|href$|action$)/.test(name) ? value.slice(0, 200) : [],
    );
}

export function allNamesOf(element: Element): string[] {
  const isUnlabelled = element.matches(INPUTS) && labelElementsOf(element).length === 0;
  const caption = isUnlabelled ? captionOf(element) : undefined;
  const names = namesOf(element).map(collapseSpaces);
  // A caption says more than a placeholder, and less than a label.
  const ordered = element.hasAttribute('aria-label') ? [...names, caption] : [caption, ...names];
  return [...new Set(ordered)].filter((name): name is string => Boolean(name));
}
