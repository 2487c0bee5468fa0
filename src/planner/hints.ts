// Hints for the model: what a sentence says literally about the page's controls.

import type { Control } from '../browser/queries/digest.js';
import { hasPhrase, hasWords, nameKey, quoted } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import type { Verbs } from '../steps/traits.js';

const CLICK_INSTRUCTION = new RegExp(`${vocabulary.pattern('click')}["'“‘「]?(?=(.{1,80}))`, 'gi');

/** Without this hint, a small model clicks the named button and submits an empty form. */
export function emptyFields(sentence: string, controls: Control[]): string[] {
  if (!vocabulary.has('typing', sentence) && !sentence.includes('${')) return [];
  return controls.flatMap(({ use, state }, index) =>
    use === 'fill' && /^[^=]*\bempty\b(?!, disabled)/.test(state) ? `[${index + 1}]` : [],
  );
}

/** With their numbers in the digest. */
export function namedIn(sentence: string, controls: Control[]): string[] {
  return controls.flatMap(({ name }, index) =>
    nameKey(name) !== '' && hasWords(sentence, name) ? `[${index + 1}] ${quoted(name)}` : [],
  );
}

/**
 * The name of a control that the sentence says to click, and that no step so far has tried.
 * A judge that sees a filled form may say yes, though it was never sent.
 */
export function forgottenClick(
  sentence: string,
  controls: Control[],
  history: string[],
  verbs: Verbs,
): string | undefined {
  // Each step's line starts with its verb.
  const planOf = (line: string) => verbs.get(line.split(/\W/, 1)[0] ?? '')?.plan;
  // A key may have sent the form in its button's place.
  if (vocabulary.has('condition', sentence) || history.some((line) => planOf(line)?.submitsForm))
    return undefined;
  const names = controls
    .flatMap(({ use, name }) => (use === 'click' && nameKey(name) !== '' ? name : []))
    .sort((a, b) => b.length - a.length);
  return [...sentence.matchAll(CLICK_INSTRUCTION)]
    .flatMap(
      ([, rest = '']) =>
        names.find((name) => nameKey(rest).startsWith(nameKey(name)) && hasWords(rest, name)) ?? [],
    )
    .find(
      (name) =>
        !history.some((line) => planOf(line)?.intent === 'click' && hasPhrase(line, name.slice(0, 50))),
    );
}
