// Describes elements for fingerprints.

import type { ElementSnapshot } from '../../core/fingerprint.js';
import { meaningOf } from '../../core/names/meaning.js';
import type { Intent } from '../../core/target.js';
import { standInFor } from '../dom/control-state.js';
import { CANDIDATES, CONTROLS, isClickable, labelElementsOf } from '../dom/controls.js';
import {
  closest,
  closestMatch,
  descendants,
  encloses,
  lineage,
  outermost,
  preferModal,
  selectAll,
} from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { withText } from '../targets/words.js';
import { presence } from '../visibility/visibility.js';
import {
  captionOf,
  DIALOGS,
  fieldsIn,
  headingsOver,
  INPUTS,
  isInRow,
  lasting,
  nearestTexts,
  textsBeside,
  textsOfRow,
} from './surroundings.js';
import { allNamesOf, classesOf, hrefOf, kindOf, marksOf, valuesOf } from './traits.js';

const USUAL_CAPTIONS = 3;
const MOST_CAPTIONS = 6;

/** Equal for controls that look alike. It is cheap enough to compute for every control. */
function lookOf(element: Element): string {
  const field = element.matches(INPUTS);
  const own = field
    ? (labelElementsOf(element)[0]?.textContent ?? captionOf(element) ?? element.getAttribute('placeholder'))
    : element.textContent.trim() || (element as HTMLInputElement).value;
  const name = element.getAttribute('aria-label') || own || element.getAttribute('title');
  return `${field} ${name ? meaningOf(String(name).slice(0, 100)) : element.localName + element.classList[0]}`;
}

/** The boxes that hold more than one of these. */
function sharedBoxes(group: Element[]): Set<Element> {
  const [seen, shared] = [new Set<Element>(), new Set<Element>()];
  for (const box of group.flatMap((element) => [...lineage(element)]))
    (seen.has(box) ? shared : seen).add(box);
  return shared;
}

/** Look-alikes that lead to one address are one control, and a link is no twin of a form's button. */
function areTwins(a: Element, b: Element): boolean {
  const [left, right] = [hrefOf(a), hrefOf(b)];
  if (left && right) return left !== right;
  if (encloses(a, b) || encloses(b, a)) return false;
  return !(left || right) || kindOf(left ? b : a) !== 'submit';
}

function baseOf(element: Element): Omit<ElementSnapshot, 'hasTwins' | 'row' | 'around'> {
  const { form } = element as HTMLInputElement;
  return {
    kind: kindOf(element),
    names: allNamesOf(element),
    href: hrefOf(element),
    marks: marksOf(element),
    classes: classesOf(element),
    headings: headingsOver(element),
    form: (form ? fieldsIn(form) : [])
      .slice(0, 4)
      .flatMap((field) => (field === element ? [] : allNamesOf(field).slice(0, 1))),
    inDialog: closestMatch(element, DIALOGS) !== undefined,
    inRow: isInRow(element),
    page: location.pathname,
    title: document.title,
    values: valuesOf(element),
  };
}

function placeOf(
  element: Element,
  shared?: Set<Element>,
): Pick<ElementSnapshot, 'hasTwins' | 'row' | 'around'> {
  const runs = shared ? textsOfRow(element, shared) : textsBeside(element);
  const around = shared || runs.length > 0 ? runs : nearestTexts(element);
  return { hasTwins: shared !== undefined, row: lasting(runs).slice(0, USUAL_CAPTIONS), around };
}

/** Enough of its row's texts to tell it from every look-alike. Empty if that is not possible. */
function distinguishingTexts(element: Element, twins: Element[], shared: Set<Element>): string[] {
  const textsOf = (each: Element) => {
    const runs = textsOfRow(each, shared);
    return runs.length > 0 ? runs : headingsOver(each).slice(0, 1);
  };
  const [own, neighbour] = [lasting(textsOf(element)), twins[0] ? textsOf(twins[0]) : []];
  const distinct = own.filter((run) => !neighbour.includes(run));
  const ordered = [...distinct, ...own.filter((run) => neighbour.includes(run))];
  const least = Math.min(USUAL_CAPTIONS, distinct.length);
  // Reading every row of a long table would be slow, and a row that lacks the first text is no rival.
  const mayBeRival = (twin: Element) =>
    (closest(twin, (box) => shared.has(box.parentElement ?? box))?.textContent ?? '')
      .replace(/\s+/g, ' ')
      .includes(ordered[0] ?? '');
  const rivals = twins.filter((twin, index) => index < 50 || mayBeRival(twin)).map(textsOf);
  for (let count = Math.max(least, 1); count <= Math.min(ordered.length, MOST_CAPTIONS); count++) {
    const chosen = ordered.slice(0, count);
    if (!rivals.some((runs) => chosen.every((run) => runs.includes(run)))) return chosen;
  }
  return [];
}

export function snapshot(element: Element): ElementSnapshot {
  const isField = element.matches(INPUTS);
  const pool = element.matches(CONTROLS)
    ? selectAll(document, isField ? INPUTS : CONTROLS).filter((other) => other.matches(INPUTS) === isField)
    : descendants(document).filter(
        (other) =>
          other.localName === element.localName && other.childElementCount === element.childElementCount,
      );
  const look = lookOf(element);
  const twins = pool.filter(
    (other) =>
      other !== element && lookOf(other) === look && other.checkVisibility() && areTwins(element, other),
  );
  if (twins.length === 0) return { ...baseOf(element), ...placeOf(element) };
  const shared = sharedBoxes([element, ...twins]);
  return {
    ...baseOf(element),
    ...placeOf(element, shared),
    row: distinguishingTexts(element, twins, shared),
  };
}

/** Everything that the step could act on. `texts` bring in what is no control, but has this text. */
export function snapshotCandidates(intent: Intent, texts: string[]): (ElementSnapshot & { ref: Ref })[] {
  const controls = selectAll(document, CANDIDATES[intent]);
  const isFree = (element: Element) =>
    !closestMatch(element, CONTROLS) && !(element as HTMLLabelElement).control;
  const others = /^(fill|select|upload)$/.test(intent)
    ? []
    : [
        ...descendants(document).filter(
          (each) => each.childElementCount < 4 && isClickable(each) && !each.querySelector(CONTROLS),
        ),
        ...texts.flatMap((text) => withText(document, text)),
      ].filter(isFree);
  const shown = [...new Set([...controls, ...outermost(others)])].filter(
    (element) => /visible|transparent/.test(presence(element)) || standInFor(element),
  );
  const groups = new Map<string, Element[]>();
  for (const element of preferModal(shown)) {
    const look = lookOf(element);
    const group = groups.get(look) ?? [];
    groups.set(look, group);
    group.push(element);
  }
  return [...groups.values()].flatMap((group) => {
    const shared = sharedBoxes(group);
    return group.map((element) => ({
      ...baseOf(element),
      ...placeOf(element, group.some((other) => areTwins(element, other)) ? shared : undefined),
      ref: refOf(element),
    }));
  });
}
