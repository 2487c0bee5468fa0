// The ways in which a target could name an element.
import { isStableName, isVolatile } from '../../core/names/meaning.js';
import type { Intent, TargetEntry } from '../../core/target.js';
import { collapseSpaces, hasWords } from '../../core/text.js';
import { CANDIDATES, labelsOf, nameOf, placeholdersOf, roleOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { lineage, parentOf, selectAll, textNodesUnder } from '../dom/tree.js';
import { matchEntry } from './match.js';
import { css } from './selectors.js';

const LONGEST_NAME = 80;
const MOST_BOXES = 8;
const MOST_CAPTIONS = 4;
const TITLES = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, th, [role=rowheader]';
const LANDMARKS = /^(dialog|alertdialog|navigation|banner|contentinfo|main|search|complementary|form|menu)$/;

const isLasting = (text: string) => text !== '' && text.length <= LONGEST_NAME && !isVolatile(text);

function byWording(element: Element): TargetEntry[] {
  const role = roleOf(element);
  const text = element.matches(`${CANDIDATES.fill}, select`) ? '' : visibleText(element);
  const entries: TargetEntry[] = [
    ...(role ? [{ by: 'role' as const, value: role, name: nameOf(element) }] : []),
    ...labelsOf(element).map((label) => ({ by: 'label' as const, value: collapseSpaces(label) })),
    ...placeholdersOf(element).map((value) => ({ by: 'placeholder' as const, value })),
    { by: 'text', value: collapseSpaces(text) },
  ];
  return entries.filter(({ name, value }) => isLasting(name ?? value));
}

function byMarkup(element: Element): TargetEntry[] {
  const testId = element.getAttribute('data-testid') ?? '';
  const attributes = ['name', 'data-test', 'data-cy', 'data-qa'].flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    return isStableName(value) ? css(`${element.localName}[${name}=${value}]`) : [];
  });
  const id = element.getAttribute('id') ?? '';
  return [
    ...(isStableName(testId) ? [{ by: 'testId' as const, value: testId }] : []),
    ...(isStableName(id) ? [css(`#${id}`)] : []),
    ...attributes,
  ];
}

/** What the element has in common with others of its kind. */
export function byKind(element: Element): TargetEntry[] {
  const [role, tag] = [roleOf(element), CSS.escape(element.localName)];
  const classes = [...element.classList].filter(isStableName).slice(0, 3);
  return [
    ...(role ? [{ by: 'role' as const, value: role }] : []),
    ...classes.map((name) => css(`${tag}.${name}`)),
    css(tag),
  ];
}

/** The texts that may tell a row or card from its neighbours, best first. A bare number is often only a position. */
function captionsOf(box: Element, element: Element, preferred: string[]): string[] {
  const text = visibleText(box);
  const titles = selectAll(box, TITLES).map(visibleText);
  const runs = textNodesUnder(box)
    .slice(0, 60)
    .flatMap((node) => (element.contains(node) ? [] : node.data));
  const captions = [...titles, ...runs].map(collapseSpaces).filter((each) => /\p{L}|\d{4}/u.test(each));
  return [...new Set([...preferred, ...captions])]
    .filter((caption) => (preferred.includes(caption) || isLasting(caption)) && hasWords(text, caption))
    .slice(0, MOST_CAPTIONS);
}

function* containers(box: Element, element: Element, preferred: string[]): Generator<TargetEntry> {
  const role = roleOf(box) ?? '';
  const captions = captionsOf(box, element, preferred);
  const kinds = [
    ...byKind(box).slice(0, 2),
    css(`${CSS.escape(box.localName)}:has(${CSS.escape(element.localName)})`),
  ];
  if (box.matches('[aria-label], [aria-labelledby], fieldset')) yield* byWording(box).slice(0, 1);
  for (const has of captions) for (const kind of kinds) yield { ...kind, has };
  yield* byMarkup(box);
  if (LANDMARKS.test(role)) yield { by: 'role', value: role };
  yield* byKind(box);
}

export interface Names {
  /** Entries that match this element and no other in its frame, best first. */
  unique: TargetEntry[];
  /** An entry that matches it among others. */
  shared: TargetEntry;
}

/** `preferred` are texts to tell rows apart by, where they will do. */
export function namesFor(element: Element, intent: Intent, preferred: string[]): Names {
  const matches = (entry: TargetEntry, scope?: Element) => matchEntry(entry, intent, scope).elements;
  const isOnly = (found: Element[]) => found.length === 1 && found[0] === element;
  const tryAll = (entries: TargetEntry[]) =>
    entries.map((entry) => ({ entry, found: matches(entry) })).filter(({ found }) => found.includes(element));
  const [worded, marked] = [tryAll(byWording(element)).slice(0, 1), tryAll(byMarkup(element)).slice(0, 1)];
  const plain = [...worded, ...marked];
  const tried = plain.length > 0 ? plain : tryAll(byKind(element));
  const shared = tried[0]?.entry ?? css(CSS.escape(element.localName));
  const unique = tried.filter(({ found }) => isOnly(found)).map(({ entry }) => entry);
  if (unique[0] === shared || (plain.length === 0 && unique.length > 0))
    return { unique: unique.slice(0, plain.length || 1), shared };

  for (const { entry } of tried) {
    for (const box of [...lineage(parentOf(element))].slice(0, MOST_BOXES)) {
      if (!isOnly(matches(entry, box))) break;
      for (const container of containers(box, element, preferred)) {
        const narrowed = { ...entry, within: [container] };
        // An id that one row of many has may belong to another row tomorrow, so it is left out.
        if (isOnly(matches(narrowed))) return { unique: [narrowed], shared };
      }
    }
  }
  return { unique, shared };
}

/** What a frame's element may be called, to tell the look-alikes in two frames apart. */
export function namesForFrame(owner: Element): TargetEntry[] {
  const title = owner.getAttribute('title');
  return [...(title ? [css(`iframe[title=${JSON.stringify(title)}]`)] : []), ...byMarkup(owner)];
}
