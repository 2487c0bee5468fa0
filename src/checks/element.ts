import { readElements } from '../browser/queries/read.js';
import type { Json } from '../core/json.js';
import { flag, optional, required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { counted, isBlank } from '../core/text.js';
import { dateReadings } from '../core/values/date.js';
import { readNumber } from '../core/values/number.js';
import { renderTarget } from '../core/values/render.js';
import { fallbackNote, findNow } from '../locate/find-element.js';
import { defineCheck } from './definition.js';
import type { Outcome } from './matchers/definition.js';
import {
  applyMatchers,
  asksForEmpty,
  combine,
  LIST_MATCHERS,
  MATCHERS,
  matchersIn,
} from './matchers/index.js';

const { required: _required, minFields: _minFields, ...ELEMENT_MATCHERS } = MATCHERS;

/** For `min` and `max`: the number or date that the text is, with nothing but a unit beside it. */
function quantityIn(text: string, locale: string): Json {
  const [[date, alternative] = [], other] = dateReadings(text, { locale: locale || undefined });
  if (date && !alternative && !other) return date;
  return /^[^\p{L}]*\d[^\p{L}]*$/u.test(text) ? readNumber(text, locale || undefined) : text;
}

export const element = defineCheck({
  key: 'element',
  example: '{ element: .cart-item, count: 2 }',
  fields: {
    element: required(
      target,
      'This target is visible. Matchers apply to its text, or to the number of matches.',
    ),
    visible: optional(flag, '`false`: the target is gone or hidden.'),
    ...ELEMENT_MATCHERS,
  },
  validate: (args) =>
    args.visible === false && matchersIn(args).length > 0
      ? 'An element that is gone has nothing to match. Remove "visible: false" or the matchers.'
      : undefined,
  reads: 'page',
  label: (args) => `element ${describeTarget(args.element)}`,
  async observe(args, { browser: { tab }, scope, deadline }) {
    const names = matchersIn(args);
    const ofList = names.filter((name) => LIST_MATCHERS.includes(name));
    const ofText = names.filter((name) => !ofList.includes(name));
    const chain = renderTarget(args.element, scope);
    const many = ofText.length === 0 || ofList.length > 0;
    const { found, entries } = await findNow({ tab, target: chain, intent: 'read', deadline, many });
    const all = found ? await readElements(found.elements, {}, deadline) : [];
    const read = ofList.length > 0 && ofText.length === 0 ? all.filter(({ isNotice }) => !isNotice) : all;
    // An element with no size is drawn, but only a check for blank text can be about it.
    const values = read.filter(
      ({ isVisible }) => isVisible || (ofText.length > 0 && asksForEmpty(args, scope)),
    );
    const count = Math.max(values.length, ...(found ? [] : entries.map(({ elements }) => elements.length)));
    const actual = count === 0 ? 'no visible match' : counted(count, 'visible match', 'visible matches');

    if (args.visible === false)
      return { holds: count === 0, expected: 'no visible match', actual, restsOnAbsence: true };
    if (count > values.length)
      return { holds: false, expected: 'one match to read; narrow it with "nth", "has" or "within"', actual };

    const texts = values.map(({ text }) => text ?? '');
    const outcomes: Outcome[] = applyMatchers(texts, ofList, args, scope);
    for (const { text, language } of values) {
      const own = text ?? '';
      for (const name of ofText) {
        const value = name === 'min' || name === 'max' ? quantityIn(own, language) : own;
        outcomes.push(...applyMatchers(value, [name], args, scope));
      }
      if (ofText.length > 0 && isBlank(own) && !asksForEmpty(args, scope))
        outcomes.push({ holds: false, expected: 'text', actual: 'a blank element' });
    }
    const mayBeAbsent = ofList.length > 0 && asksForEmpty(args, scope);
    if (outcomes.length === 0 || (count === 0 && !mayBeAbsent && outcomes.every(({ holds }) => holds))) {
      outcomes.push({ holds: count > 0, expected: 'a visible match', actual });
    }
    return {
      ...combine(outcomes),
      restsOnAbsence: !found?.isSure || args.notContains !== undefined || asksForEmpty(args, scope),
      fallback: found && fallbackNote(chain, found),
    };
  },
});
