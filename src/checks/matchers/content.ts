// Matchers on what a value says.
import type { Json } from '../../core/json.js';
import {
  byKind,
  list,
  named,
  oneOrMore,
  record,
  regex,
  type Shape,
  text,
  textOrEmpty,
} from '../../core/shape.js';
import { hasPart, quoted, withoutInvisible } from '../../core/text.js';
import { execPattern } from '../../core/values/pattern.js';
import { renderPattern } from '../../core/values/render.js';
import { wantedText } from '../see.js';
import { comparable, isEqual, show } from '../values.js';
import { matcher, wrongType } from './definition.js';

const anyValue: Shape<Json> = named('value', (self) => {
  const items = list(self);
  return byKind<Json>({
    scalar: textOrEmpty,
    list: { ...items, schema: { ...items.schema, minItems: 0 } },
    map: record(self),
  });
});

export const CONTENT_MATCHERS = {
  equals: matcher(
    anyValue,
    'Exactly this text, number, date or list. Spacing is ignored.',
    (value, wanted, scope) => {
      const filled = scope.fill(wanted);
      const shown = typeof value === 'number' && typeof filled === 'string' ? filled : show(filled);
      return { holds: isEqual(value, filled), expected: shown, actual: show(value) };
    },
  ),
  contains: matcher(
    oneOrMore(byKind<Json>({ scalar: text, map: record(anyValue) })),
    'Text that has this part, but not inside a longer number, or a list that has this item. A mapping matches a record with those fields.',
    (value, wanted, scope) => {
      const parts = wanted.map((part) =>
        typeof part === 'string' ? wantedText(part, { scope }) : scope.fill(part),
      );
      if (typeof value !== 'string' && !Array.isArray(value)) return wrongType('text or a list', value);
      const has = (part: Json) =>
        Array.isArray(value)
          ? value.some((item) => isEqual(item, part, true))
          : typeof part === 'string' && hasPart(comparable(value), comparable(part));
      const missing = parts.filter((part) => !has(part));
      const named = (missing.length > 0 ? missing : parts).map(show).join(' and ');
      // A style sheet may draw in capitals what the page has in small letters.
      const isInOtherCase = (part: Json) =>
        typeof part === 'string' &&
        typeof value === 'string' &&
        hasPart(comparable(value).toLowerCase(), comparable(part).toLowerCase());
      const hint = missing.some(isInOtherCase) ? ' (it is there in another case, and case counts)' : '';
      return {
        holds: missing.length === 0,
        expected: `${Array.isArray(value) ? 'a list' : 'text'} with ${named}${hint}`,
        actual: show(value),
      };
    },
  ),
  notContains: matcher(
    oneOrMore(text),
    'Text that has none of these parts, in any case.',
    (value, wanted, scope) => {
      const parts = wanted.map((part) => wantedText(part, { scope }));
      const expected = `text without ${parts.map((part) => quoted(part)).join(' or ')}`;
      if (typeof value !== 'string') return wrongType(expected, value);
      const line = comparable(value);
      const at = parts
        .map((part) => line.toLowerCase().indexOf(comparable(part).toLowerCase()))
        .find((index) => index >= 0);
      return {
        holds: at === undefined,
        expected,
        actual: at && at > 100 ? quoted(`…${line.slice(at - 40)}`) : show(value),
      };
    },
  ),
  matches: matcher(regex, 'Text that matches this regular expression.', (value, wanted, scope) => {
    const pattern = renderPattern(wanted, scope);
    const expected = `text that fits /${pattern}/`;
    if (typeof value !== 'string') return wrongType(expected, value);
    return {
      holds: execPattern(pattern, withoutInvisible(value).trim()) !== null,
      expected,
      actual: show(value),
    };
  }),
};
