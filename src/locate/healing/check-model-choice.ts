// Checks an element that the model chose, by the same rules as a fingerprint match.

import type { PageElement } from '../../browser/page/element.js';
import type { Control } from '../../browser/queries/digest.js';
import type { ElementSnapshot } from '../../core/fingerprint.js';
import { actionsOf, isDifferentAction, meaningOf, wordsOf } from '../../core/names/meaning.js';
import { hasWords, quoted } from '../../core/text.js';
import { vocabulary } from '../../core/words/index.js';
import { missingValue, type Wanted, whyAmbiguous, whyOtherRow } from '../../lock/index.js';

/** Whether words describe a control, and are not just what it is called. */
export function isDescription(words: string): boolean {
  return vocabulary.has('description', words) || wordsOf(words).length > 4;
}

export interface ModelQuery {
  /** The target's words, or what it looks like. */
  words?: string;
  look?: string;
  /** The values in them. */
  values: string[];
  /** Whether one of those is a date counted from today. */
  isDated: boolean;
  /** What the target found when it last worked, if it is being healed. */
  was?: Wanted;
  verb: string;
}

export function whyRejected(
  { words, look, values, was }: ModelQuery,
  element: PageElement,
  snapshot: ElementSnapshot,
  inList: boolean,
): string | undefined {
  const [wanted = '', name = ''] = [was?.print.names?.[0] ?? words ?? look, snapshot.names[0]];
  const isPress = !/^(field|password|chooser)$/.test(snapshot.kind);
  const isName = was !== undefined || (!look && !isDescription(wanted));
  // A description may say how a control looks, and nothing of what it does.
  const isTold = isName || actionsOf(wanted).length > 0;
  if (isPress && isTold && isDifferentAction(wanted, name)) return 'it does something else';
  const near = isName && nearMiss(wanted, values, snapshot);
  if (near) return `it is not exactly ${quoted(near, 40)}`;
  if (was) {
    const sharesWord = wordsOf(name).some((word) => wordsOf(wanted).includes(word));
    if (inList && !was.print.row && !sharesWord) return 'it is another item of a list';
    if ((was.print.kind === 'password') !== (snapshot.kind === 'password'))
      return 'it is another kind of field';
    const isUntoldTwin = snapshot.hasTwins && !was.print.row && values.length === 0;
    return (
      whyOtherRow(was, snapshot) ??
      whyAmbiguous(was, snapshot) ??
      (isUntoldTwin ? 'it is one of several that fit' : undefined)
    );
  }
  if (look || element.point || vocabulary.has('relativeTarget', wanted)) return undefined;
  const value = missingValue(values, snapshot);
  if (value !== undefined) return `it does not show ${quoted(value, 40)}`;
  return snapshot.hasTwins && !isDescription(wanted) && !isNamedBy(wanted, snapshot)
    ? 'it is one of several that fit'
    : undefined;
}

/** A record that is missing must not become its neighbour: "Lamp" is not "Lamp shade", nor "Room 12" "Room 13". */
function nearMiss(name: string, values: string[], { names, around }: ElementSnapshot): string | undefined {
  const texts = [...names, ...around].map((text) => wordsOf(text).join(' '));
  const isShown = (value: string) =>
    texts.some((text) =>
      /\d/.test(value) ? hasWords(text, wordsOf(value).join(' ')) : text === wordsOf(value).join(' '),
    );
  return [
    ...values.filter((value) => hasWords(name, value)),
    ...wordsOf(name).filter((word) => /\d/.test(word)),
  ].find((value) => !isShown(value));
}

/** Whether the words themselves tell the element from the others of its list. */
function isNamedBy(words: string, { hasTwins, row, names }: ElementSnapshot): boolean {
  const said = meaningOf(words).split(' ');
  const telling = hasTwins ? row.slice(0, 1) : names.slice(0, 1);
  const isSaid = (word: string) => said.includes(word);
  return telling.some((text) => hasWords(words, text) || meaningOf(text).split(' ').every(isSaid));
}

/** A control whose whole name is in the words, where the chosen one has no word of them. */
export function betterNamed(words: string, picked: Control, controls: Control[]): Control | undefined {
  const said = meaningOf(words).split(' ');
  const own = meaningOf(`${picked.name} ${picked.context ?? ''}`).split(' ');
  if (picked.name === '' || own.some((word) => said.includes(word))) return undefined;
  return controls.find(({ name, use }) => use === picked.use && hasWords(words, name));
}

/** Whether the same words may mean another element tomorrow. */
export function dependsOnData(request: ModelQuery, snapshot: ElementSnapshot, inList: boolean): boolean {
  const words = request.words ?? request.look ?? '';
  if (request.isDated || request.was) return request.isDated;
  return (
    vocabulary.has('relativeTarget', words) || ((inList || snapshot.hasTwins) && !isNamedBy(words, snapshot))
  );
}
