// Works out the next move towards a date in an open calendar.
import { pageVocabulary } from '../../core/words/index.js';
import { selectAll } from '../dom/selectors.js';
import { visibleText } from '../dom/text.js';
import { encloses, lineage } from '../dom/tree.js';
import { type Ref, refOf } from '../refs.js';
import { type Month, monthIndex, monthsAmong } from './months.js';
import { boxOf, isGreyedOut, ownText, shownUnder, type Watch } from './opened.js';

export interface Move {
  /** The months on show. It changes when a move has worked. */
  view: string;
  /** `stuck` where the calendar does not offer the date. */
  kind: 'day' | 'page' | 'chooseYear' | 'typeYear' | 'stuck';
  ref: Ref;
  year?: string;
}

const ARROWS = {
  calendarPrevious: /(arrow|chevron|angle)[-_ ]?left|[‹<«←◀❮]/,
  calendarNext: /(arrow|chevron|angle)[-_ ]?right|[›>»→▶❯]/,
};
type Way = keyof typeof ARROWS;
const pointsTo = (way: Way, hints: string) => ARROWS[way].test(hints) || pageVocabulary.has(way, hints);
const turnsYear = (hints: string) =>
  /super|double|d-arrow/.test(hints) || pageVocabulary.has('calendarYear', hints);
const DOUBLE_ARROW = /[«»]|<<|>>/;

function hintsOf(element: Element): string {
  const named = [...element.attributes].filter(({ name }) =>
    /^(aria-label|title|id|name|rel|data-)/.test(name),
  );
  const classes = [...element.classList].filter((name) => /^[\w-]+$/.test(name));
  return [...named.map(({ value }) => value), ...classes, ownText(element)]
    .join(' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase();
}

/** The calendar's own layers, from its days outwards. The page's "Next" button is in none of them. */
function panelsOf({ days }: Month, watched: Watch): Element[] {
  const layers = [...lineage(days[0] ?? null)].slice(1, 12);
  const isPopup = layers.some((each) => !watched.before.has(each));
  return layers.filter(
    (each) => !each.matches('html, body, form, main') && !(isPopup && encloses(each, boxOf(watched))),
  );
}

function arrowsIn(panel: Element, way: Way): Element[] {
  const found = shownUnder(panel).filter(
    (each) =>
      pointsTo(way, hintsOf(each)) && !/\d/.test(visibleText(each)) && each.getBoundingClientRect().width > 0,
  );
  return found.filter((each) => !found.some((outer) => outer !== each && encloses(outer, each)));
}

function yearJump(panel: Element, shown: number, wanted: number): Omit<Move, 'view'> | undefined {
  const field = selectAll(panel, 'select, input').find(
    (each) =>
      each.checkVisibility() && !isGreyedOut(each) && (each as HTMLInputElement).value === String(shown),
  );
  if (!(field instanceof HTMLSelectElement))
    return field && { kind: 'typeYear', ref: refOf(field), year: String(wanted) };
  const [nearest] = [...field.options]
    .map(({ value }) => value)
    .sort((a, b) => Math.abs(+a - wanted) - Math.abs(+b - wanted));
  return nearest === field.value ? undefined : { kind: 'chooseYear', ref: refOf(field), year: nearest };
}

function towards(
  month: Month,
  wanted: number,
  watched: Watch,
  mayJump: boolean,
): Omit<Move, 'view'> | undefined {
  const distance = Math.abs(wanted - month.index);
  const panels = panelsOf(month, watched);
  const panel = panels.find((each) =>
    (Object.keys(ARROWS) as Way[]).some((way) => arrowsIn(each, way).length > 0),
  );
  if (!panel) return undefined;
  const [shownYear, wantedYear] = [Math.floor(month.index / 12), Math.floor(wanted / 12)];
  const jump = mayJump && distance > 11 && yearJump(panel, shownYear, wantedYear);
  if (jump) return jump;

  // Of months side by side, one has the arrow back and another the arrow on.
  const way = wanted < month.index ? 'calendarPrevious' : 'calendarNext';
  const near = panels
    .slice(panels.indexOf(panel), panels.indexOf(panel) + 3)
    .filter((each) => each === panel || monthsAmong(shownUnder(each)).length > 1);
  const arrows = near.map((each) => arrowsIn(each, way)).find((found) => found.length > 0) ?? [];
  const isByYear = (arrow: Element) =>
    turnsYear(hintsOf(arrow)) || (arrows.length > 1 && DOUBLE_ARROW.test(visibleText(arrow)));
  const arrow =
    (distance > 11 && arrows.find((each) => isByYear(each) && !isGreyedOut(each))) ||
    arrows.find((each) => !isByYear(each));
  return arrow && !isGreyedOut(arrow) ? { kind: 'page', ref: refOf(arrow) } : undefined;
}

/** Undefined while no calendar shows. `anyCalendar` also takes one that was there before the control was touched. */
export function nextMove(
  watched: Watch,
  date: string,
  how: { anyCalendar: boolean; mayJump: boolean },
): Move | undefined {
  const shown = shownUnder();
  const opened = monthsAmong(shown.filter((each) => !watched.before.has(each)));
  const months = opened.length === 0 && how.anyCalendar ? monthsAmong(shown) : opened;
  const [first] = months;
  if (!first) return undefined;
  const view = months.map(({ index }) => index).join();
  const stuck = { kind: 'stuck', ref: '' } as const;
  const month = months.find(({ index }) => index === monthIndex(date));
  if (!month) return { view, ...(towards(first, monthIndex(date), watched, how.mayJump) ?? stuck) };
  const day = month.days[Number(date.slice(8)) - 1];
  const isOffered = day && ![...lineage(day)].slice(0, 3).some(isGreyedOut);
  return { view, ...(isOffered ? { kind: 'day', ref: refOf(day) } : stuck) };
}

/** The button with which an open calendar asks for the day to be confirmed. */
export function confirmButton(watched: Watch): Ref | undefined {
  const fresh = shownUnder().filter((each) => !watched.before.has(each));
  const [month] = monthsAmong(fresh);
  const panels = month ? panelsOf(month, watched).filter((each) => !watched.before.has(each)) : [];
  const button = fresh.find(
    (each) =>
      pageVocabulary.is('calendarConfirm', ownText(each)) && panels.some((panel) => encloses(panel, each)),
  );
  return button && refOf(button);
}
