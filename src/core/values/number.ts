import { TaskError } from '../errors.js';
import { quoted, withoutInvisible } from '../text.js';
import { pageVocabulary } from '../words/index.js';
import { SMALL_DIGIT, toLatinDigits } from './digits.js';

const NUMBER = /(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)|\d+|(?<![\p{L}\d.])(?=\.\d))(?:[.,]\d+)*/gu;
const magnitude = () =>
  new RegExp(String.raw`^(?:[kKMB]\b|bn\b|e[+-]?\d| ?${pageVocabulary.pattern('magnitude')})`);
const MINUS = /(?:^|[^\p{L}\d])[-−–](?:[A-Z]{0,3}\p{Sc}|\p{L}{1,3}\.?)? ?$/u;
const [ARABIC_POINT, ARABIC_GROUP] = ['\u066b', '\u066c'];
/** As in m² and CO₂. */
const SMALL_IN_WORD = new RegExp(`(?<=\\p{L})${SMALL_DIGIT}(?!${SMALL_DIGIT})`, 'gu');
const RAISED_CENTS = new RegExp(`(?<=\\d[.,])${SMALL_DIGIT}{2}(?!${SMALL_DIGIT})`);
/** Where digits of other scripts are usual. A page may use them and not name its language. */
const LANGUAGES_WITH_OWN_DIGITS = ['ar', 'fa', 'ur', 'hi', 'mr', 'ne', 'bn', 'my', 'th'];
const magnitudes = new Map<string, string[]>();

function withDecimalMark(digits: string, mark: '.' | ','): number | undefined {
  const group = mark === '.' ? ',' : '\\.';
  const integer = String.raw`\d*|[1-9]\d{0,2}(?:(?:${group}|[ '’])\d{3})+|[1-9]\d?(?:${group}\d{2})+${group}\d{3}`;
  const match = new RegExp(String.raw`^(${integer})(?:[${mark}](\d+))?$`).exec(digits);
  return match ? Number(`${match[1]?.replace(/\D/g, '')}.${match[2] ?? '0'}`) : undefined;
}

/** Every value that digits such as `1,299` can have: none, one or two. */
export function numberReadings(digits: string): number[] {
  const readings = [withDecimalMark(digits, '.'), withDecimalMark(digits, ',')];
  return /\d/.test(digits) ? [...new Set(readings.filter((reading) => reading !== undefined))] : [];
}

/** The one number in text such as `1.299,00 €`. `locale` decides only what the digits leave open. */
export function readNumber(written: string, locale?: string): number {
  const refuse = (why: string) => new TaskError('BAD_VALUE', `${quoted(written, 80)} ${why}`);
  let bare = withoutInvisible(written).replace(SMALL_IN_WORD, '');
  if (/\p{Sc}/u.test(bare)) bare = bare.replace(RAISED_CENTS, (cents) => cents.normalize('NFKC'));
  if (new RegExp(SMALL_DIGIT).test(bare)) {
    throw refuse(
      'has raised or lowered digits, which could be cents, a power or a footnote. Pick a part with "pattern", or read each from its own element.',
    );
  }
  const even = bare.normalize('NFKC');
  const latin = toLatinDigits(even);
  const text = latin.replaceAll(ARABIC_GROUP, "'").replaceAll(ARABIC_POINT, '.');
  const [match, ...others] = text.matchAll(NUMBER);
  if (!match) throw refuse('holds no number.');
  if (others.length > 0) throw refuse('holds more than one number. Pick one with "pattern".');

  const [digits] = match;
  const before = text.slice(0, match.index);
  const after = text.slice(match.index + digits.length);
  if (isShortened(after, [...(locale ? [locale] : []), ...(latin === even ? [] : LANGUAGES_WITH_OWN_DIGITS)]))
    throw refuse('is a shortened number. Keep its digits with "pattern", or read it as text.');

  const isPointCertain = latin.includes(ARABIC_POINT);
  const readings = isPointCertain ? [withDecimalMark(digits, '.')] : numberReadings(digits);
  const value = readings.length > 1 && locale ? withDecimalMark(digits, decimalMark(locale)) : readings[0];
  if (value === undefined) throw refuse('is not a number.');
  if (readings.length > 1 && !locale) {
    throw refuse(
      `could be ${readings.join(' or ')}, and the page names no language. Add "locale", such as en or de.`,
    );
  }
  if (value > Number.MAX_SAFE_INTEGER) throw refuse('has too many digits for a number. Read it as text.');

  const isBracketedAmount = /^\s*\([^()]*\)\s*$/.test(text) && /\p{Sc}|[.,]\d\d\b/u.test(text);
  const isNegative =
    MINUS.test(before) || isSwissDebit(before, digits) || /^[-−]\s*$/.test(after) || isBracketedAmount;
  return isNegative && value !== 0 ? -value : value;
}

/** `CHF-4.20` is how the Swiss write it, where `INV-42` is only a number. */
function isSwissDebit(before: string, digits: string): boolean {
  const [, unit] = /(?<!\p{L})([A-Z]{3}|kr|zł)-$/u.exec(before) ?? [];
  if (!unit || unit === 'CHF') return unit === 'CHF';
  return /\.\d\d$/.test(digits) && (unit.length < 3 || Intl.supportedValuesOf('currency').includes(unit));
}

function isShortened(after: string, locales: string[]): boolean {
  if (magnitude().test(after)) return true;
  if (!/^ ?\p{L}/u.test(after)) return false;
  return locales
    .flatMap(magnitudesIn)
    .some((word) => after.startsWith(word) && !/\p{L}/u.test(after.charAt(word.length)));
}

/** What follows the digits when a language shortens a number: ` Mio.`, ` миллиона`, `만`. */
function magnitudesIn(locale: string): string[] {
  const known = magnitudes.get(locale);
  if (known) return known;
  // Each of these may take another plural.
  const samples = [1, 1.1, 2, 5].flatMap((digits) =>
    Array.from({ length: 11 }, (_, zeros) => digits * 1000 * 10 ** zeros),
  );
  const words = (['short', 'long'] as const).flatMap((compactDisplay) => {
    const format = new Intl.NumberFormat(locale, {
      notation: 'compact',
      compactDisplay,
      numberingSystem: 'latn',
    });
    return samples.flatMap(
      (sample) =>
        /\d( ?[\p{L}\p{M}]+)\D*$/u.exec(withoutInvisible(format.format(sample).normalize('NFKC')))?.[1] ?? [],
    );
  });
  magnitudes.set(locale, [...new Set(words)]);
  return words;
}

function decimalMark(locale: string): '.' | ',' {
  return new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(0.5).includes(',') ? ',' : '.';
}

/** A language tag that `Intl` knows, from the way pages write one; else undefined. */
export function knownLocale(tag: string): string | undefined {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag.trim().replaceAll('_', '-'))[0];
  } catch {
    return undefined;
  }
}
