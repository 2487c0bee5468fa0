// Decides from the text and controls around a list whether it has more pages.
import { vocabulary } from '../words/index.js';
import type { LinkKind } from './address.js';

/** A run of text or a control near a list. */
export interface Piece {
  text: string;
  /** An `off` control is disabled. A `field` takes a value. */
  kind: 'text' | 'control' | 'off' | 'field';
  lead?: LinkKind;
  /** It is shown as the present page. */
  isMarked?: boolean;
  /** It is in something that calls itself a pager. */
  isInPager?: boolean;
  /** Its `rel` or class says "next". */
  isStyledNext?: boolean;
  /** It sends a form, or belongs to a series of steps. */
  isStep?: boolean;
}

/** Both in the order of the page. */
export interface Surroundings {
  before: Piece[];
  after: Piece[];
}

export interface Progress {
  rows: number;
  /** `missed`: the spec says that there is a pager, and named no control of it. */
  next: 'unused' | 'missed' | 'followed';
}

export interface Pager {
  goesOn: boolean;
  /** Such as `1–25 of 1,000`, with the last of those numbers if it counts rows. */
  says?: string;
  total?: number;
  controls: string[];
  /** The control that leads on, where one name serves on every page. */
  next?: string;
}

/** More text than this between a list and a button, and the button is about something else. */
const MAX_TEXT_BETWEEN = 80;

const whole = (pattern: string) => new RegExp(`^(?:${pattern})$`, 'iu');
const [PAGE, OF] = [vocabulary.pattern('page'), vocabulary.pattern('of')];
const [GO_TO, THE, RESULTS] = (['goToPage', 'article', 'results'] as const).map((name) =>
  vocabulary.pattern(name),
);
const turning = (way: string) =>
  whole(`(?:${GO_TO} (?:${THE} )?)?(?:${PAGE} )?${way}(?: ?${PAGE}| \\d+(?: \\p{L}+)?| ${RESULTS})?`);
const [NEXT, PREVIOUS] = [turning(vocabulary.pattern('next')), turning(vocabulary.pattern('previous'))];
const MORE = whole(vocabulary.pattern('more'));
const NAMES_PAGE = new RegExp(PAGE, 'iu');
const NUMBERED = whole(`(?:${GO_TO} )?(?:${PAGE} ?)?(\\d{1,6})(?: ?${PAGE})?`);
const [ONWARD, BACKWARD] = [/^[>›»→❯⟩▶►▸]+$/, /^[<‹«←❮⟨◀◄◂]+$/];

const NUMBER = '(\\d{1,3}(?:[,. ]\\d{3})+(?!\\d)|\\d+)';
const RANGE = new RegExp(
  `${NUMBER}\\s*(?:[-–—~〜]|${vocabulary.pattern('to')})\\s*${NUMBER}\\s*${OF}\\s*${NUMBER}(?![\\d+]|[,.]\\d)`,
  'iu',
);
const PAGE_OF = new RegExp(`${PAGE}:?\\s*${NUMBER}\\s*${OF}\\s*${NUMBER}`, 'iu');

const wordsOf = ({ text }: Piece) => text.replace(/\(.*\)/, '').replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, '');
const numberOf = (piece?: Piece) => Number(piece && NUMBERED.exec(wordsOf(piece))?.[1]);
const isClickable = (piece?: Piece) => piece?.kind === 'control' && piece.lead !== 'here';
const isPrevious = (piece: Piece) => PREVIOUS.test(wordsOf(piece)) || BACKWARD.test(piece.text);
const isNext = (piece: Piece) =>
  NEXT.test(wordsOf(piece)) || ONWARD.test(piece.text) || (piece.isStyledNext && wordsOf(piece) === '');

/** What the pager counts: rows, or else pages. */
function countIn(pieces: Piece[], { rows, next }: Progress): Omit<Pager, 'controls'> | undefined {
  const text = pieces.map((piece) => piece.text).join('\n');
  const read = (pattern: RegExp) => {
    const [says = '', ...numbers] = pattern.exec(text) ?? [];
    return [says.replaceAll('\n', ' '), numbers.map((each) => Number(each.replace(/\D/g, '')))] as const;
  };
  const [range, [from = 1, to = 0, total = 0]] = read(RANGE);
  const isOfList = to - from + 1 === rows || next !== 'unused' || pieces.some(isNext);
  if (from <= to && isOfList) return { says: range, total, goesOn: Math.max(to, rows) < total };
  const [says, [page = 0, pages = 0]] = read(PAGE_OF);
  return says ? { says, goesOn: page < pages } : undefined;
}

/** Undefined where there are no page numbers, or they do not show which page this is. */
function numbersGoOn(pieces: Piece[], { next }: Progress): boolean | undefined {
  const pages = pieces.filter((piece) => numberOf(piece) > 0 && (piece.isInPager || !piece.isStep));
  const follows = (piece: Piece) => {
    const other = pieces[pieces.indexOf(piece) + 1];
    return isClickable(other) && numberOf(other) === numberOf(piece) + 1;
  };
  const [first] = pages.filter((piece) => numberOf(piece) === 1);
  const isPager = pages.some(({ isInPager }) => isInPager) || pieces.some(isNext);
  if (!pages.some(isClickable) || (!first && !isPager)) return undefined;
  const marked = pages.filter((piece) => piece.isMarked || !isClickable(piece));
  if (marked.some(follows)) return true;
  if (marked.some((piece) => numberOf(pieces[pieces.indexOf(piece) - 1]) === numberOf(piece) - 1))
    return false;
  // A row of plain numbers may be a rating.
  return (first && follows(first) && (next === 'missed' || (next === 'unused' && isPager))) || undefined;
}

/** A bare "Next" is also how a wizard, a manual or a calendar goes on. */
function turnsThisList(control: Piece, pieces: Piece[], isAfter: boolean): boolean {
  if (control.lead === 'elsewhere') return false;
  if (control.isInPager || control.lead === 'paging' || NAMES_PAGE.test(control.text)) return true;
  const at = pieces.indexOf(control);
  const between = isAfter ? pieces.slice(0, at) : pieces.slice(at + 1);
  const length = between.reduce((sum, { text }) => sum + text.length, 0);
  if (control.isStep || length > MAX_TEXT_BETWEEN) return false;
  const isPaired = pieces.slice(0, at).some(isPrevious);
  return isAfter
    ? isPaired || between.every(({ kind }) => kind === 'text')
    : isPaired && wordsOf(control) !== '';
}

/** In a pager whose words are not known: the last of two ends, of which the first is disabled. */
function lastArrowOf(pieces: Piece[]): Piece | undefined {
  const ends = pieces.filter(
    ({ isInPager, kind, text }) => isInPager && /control|off/.test(kind) && !/\d/.test(text),
  );
  const last = ends.at(-1);
  return ends[0]?.kind === 'off' && isClickable(last) && last?.lead !== 'elsewhere' && !pieces.some(isNext)
    ? last
    : undefined;
}

function addsToList(control: Piece, isAfter: boolean): boolean {
  const isInPlace = isAfter || vocabulary.has('addsAbove', control.text);
  return isInPlace && control.lead !== 'elsewhere' && MORE.test(wordsOf(control));
}

/** Where the spec says that there is a pager, less is needed to take a control for it. */
function mayLeadOn(control: Piece, pieces: Piece[], isAfter: boolean): boolean {
  if (isNext(control) || MORE.test(wordsOf(control))) return true;
  if (!isAfter || control.lead === 'elsewhere' || isPrevious(control) || /\d/.test(control.text))
    return false;
  const isPart = control.lead === 'paging' || (control.isInPager === true && !control.isStep);
  return /^more\b/i.test(control.text) || (isPart && !pieces.some(isNext));
}

function nextControl(pieces: Piece[], isAfter: boolean, { next }: Progress): Piece | undefined {
  const live = pieces.filter(isClickable);
  return (
    live.find((piece) => isNext(piece) && turnsThisList(piece, pieces, isAfter)) ??
    live.find((piece) => piece.lead === 'following' && Number.isNaN(numberOf(piece))) ??
    live.find((piece) => addsToList(piece, isAfter)) ??
    lastArrowOf(pieces) ??
    live.find((piece) => next === 'missed' && mayLeadOn(piece, pieces, isAfter))
  );
}

function pagerAmong(pieces: Piece[], isAfter: boolean, progress: Progress): Pager | undefined {
  const count = countIn(pieces, progress);
  const byNumbers = numbersGoOn(pieces, progress);
  const found = nextControl(pieces, isAfter, progress);
  // On the last page, » may still lead to the last page.
  const onward = byNumbers === false && found && wordsOf(found) === '' ? undefined : found;
  const hasFollowing = pieces.some((piece) => isClickable(piece) && piece.lead === 'following');
  const goesOn = count?.goesOn ?? (onward !== undefined || (byNumbers ?? hasFollowing));
  if (!count && !goesOn) return undefined;
  const controls = pieces.filter(
    (piece) => isClickable(piece) && (piece === onward || isNext(piece) || numberOf(piece) > 0),
  );
  return { ...count, goesOn, controls: controls.map(({ text }) => text).filter(Boolean), next: onward?.text };
}

export function findPager({ before, after }: Surroundings, progress: Progress): Pager | undefined {
  const pagers = [pagerAmong(after, true, progress), pagerAmong(before, false, progress)];
  const [below, above] = pagers;
  // A count on one side and the controls on the other are one pager.
  const counting = pagers.find((pager) => pager?.says);
  const main = counting ?? below ?? above;
  const controlling = pagers.find((pager) => pager?.controls.length) ?? main;
  return main && controlling && { ...main, controls: controlling.controls, next: controlling.next };
}
