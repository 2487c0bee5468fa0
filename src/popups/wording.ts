// Tells by its words what a popup is, and which of its buttons dismisses it.

import { collapseSpaces } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import type { Entry } from '../core/words/language.js';
import type { Button } from '../injected/popups/buttons.js';

export type Kind = 'cookie banner' | 'promotion' | 'notice';

const PROMOTIONS = ['newsletter', 'offer', 'advertisement', 'appPromotion', 'surveyOrNotifications'] as const;
const PROMOTION_MARKUP = /newsletter|promo(?!t[a-h])|advert|interstitial|(^|[\s_-])ads?($|[\s_-])/i;
const SMALL_PRINT = new RegExp(vocabulary.pattern('smallPrint'), 'gi');
const MAX_PROMOTION_LENGTH = 800;

export function kindOf(text: string, hints: string): Kind {
  const line = collapseSpaces(text);
  if (
    (vocabulary.has('cookies', line) && vocabulary.has('consent', line)) ||
    vocabulary.has('trackerConsent', line)
  )
    return 'cookie banner';
  if (/cookie|gdpr/i.test(hints) && vocabulary.has('consent', line)) return 'cookie banner';
  const promotes = PROMOTIONS.some((topic) => vocabulary.has(topic, line)) || PROMOTION_MARKUP.test(hints);
  return promotes && line.length <= MAX_PROMOTION_LENGTH ? 'promotion' : 'notice';
}

/** Whether it asks for a decision, or says that something went wrong. After an action, a hint of that is enough. */
export function needsAttention(text: string, kind: Kind, followsAction: boolean): boolean {
  const line = collapseSpaces(text).replace(SMALL_PRINT, '');
  const says = (entry: Entry) => vocabulary.has(entry, line);
  const isStrict = kind === 'notice' || (followsAction && kind === 'promotion');
  return (
    says('seriousQuestion') ||
    says('seriousPopupError') ||
    (isStrict && (says('popupError') || says('question')))
  );
}

/** Whether a step's name or a claim is about what the popup is about. */
export function sharesTopic(words: string, text: string, kind: Kind): boolean {
  if (kind === 'cookie banner') return vocabulary.has('cookieTopic', words);
  return PROMOTIONS.some((topic) => vocabulary.has(topic, words) && vocabulary.has(topic, text));
}

export const speaksOfPopups = (claim: string) => vocabulary.has('popupTopic', claim);

const keyOf = (name: string) =>
  collapseSpaces(name.normalize('NFKC'))
    .replaceAll('’', "'")
    .replace(/(?:[\s.!。>›→»]|\ufe0f)+$/, '');

export interface DismissButton<B> {
  button: B;
  /** `prepares` only leads to the button that refuses. */
  does: 'refuses' | 'closes' | 'prepares';
}

/** The button that dismisses the popup. It is never one that accepts, nor one of several alike. */
export function dismissButton<B extends Button>(
  all: B[],
  kind: Kind,
  text: string,
): DismissButton<B> | undefined {
  const buttons = all.filter((each) => each.kind === 'button');
  const called = (entry: Entry) =>
    buttons.filter(({ names }) => names.some((name) => vocabulary.is(entry, keyOf(name))));
  const icons = buttons.filter(
    ({ names, hints }) => names.length === 0 && vocabulary.has('closeIcon', hints),
  );
  const crosses = [...called('close'), ...icons].filter(
    ({ names }) => !names.some((name) => vocabulary.has('commitment', name)),
  );
  const closers = crosses.length <= 2 ? crosses : [];
  const way = (does: DismissButton<B>['does'], [button]: B[]) => button && { button, does };
  if (kind !== 'cookie banner') {
    const acknowledgements = vocabulary.has('terms', text) ? [] : called('acknowledge');
    return way('closes', [...closers, ...called('decline'), ...acknowledgements]);
  }
  const saves = called('saveSettings');
  const ticked = saves.length > 0 ? all.filter((each) => each.kind === 'ticked') : [];
  const closingAgrees = vocabulary.has('closingAgrees', text);
  const refusals = called('refuseCookies').sort(
    (a, b) => Number(vocabulary.has('all', b.names.join())) - Number(vocabulary.has('all', a.names.join())),
  );
  return (
    way('refuses', [...refusals, ...called('decline')]) ??
    way('prepares', ticked) ??
    way('refuses', saves) ??
    way('closes', closingAgrees ? [] : closers) ??
    way('prepares', called('cookieSettings'))
  );
}
