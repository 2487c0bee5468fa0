import {
  amount,
  byKey,
  byKind,
  choice,
  convert,
  flag,
  literal,
  named,
  object,
  optional,
  type Read,
  record,
  refine,
  regex,
  required,
  type Shape,
  text,
} from './shape.js';
import type { Position } from './source.js';
import { target as anyTarget, mistakenSelector, type Target } from './target.js';
import { orderOfFormat } from './values/date.js';
import { knownLocale } from './values/number.js';
import type { Template } from './values/template.js';

export const locale = refine(literal, (tag) =>
  knownLocale(tag) ? undefined : `"${tag}" is not a language tag. Write one such as en-GB, de or zh-CN.`,
);

export const dateFormat = refine(literal, (format) =>
  orderOfFormat(format) ? undefined : 'Write the order of day, month and year, such as DD/MM/YYYY.',
);

const mistakeIn = (chain: Target): string | undefined =>
  chain.map((entry) => mistakenSelector(entry, 'likely') ?? mistakeIn(entry.within ?? [])).find(Boolean);

/** Fields are mostly named by selectors, and one that finds nothing may well pass. */
const target = refine(anyTarget, mistakeIn);

const next = optional(
  convert(target, (chain, node) =>
    node.kind === 'scalar' && node.text === 'scroll' ? ('scroll' as const) : chain,
  ),
  'The control that loads more, clicked until it is gone or disabled; or `scroll`.',
);
const max = optional(amount, 'Stop after this many items.');

const valueField = object({
  from: optional(target, 'The element to read. Inside `each`, leave it out to read the item itself.'),
  as: optional(choice(['text', 'markdown', 'html', 'number', 'date', 'table']), 'The type to convert it to.'),
  attr: optional(text, 'Read this attribute. `href` and `src` give absolute addresses.'),
  all: optional(flag, 'Read every match, as a list.'),
  pattern: optional(regex, "Keep this regular expression's first group."),
  optional: optional(flag, 'Give null, or an empty list, when nothing is there.'),
  locale: optional(locale, "The language of a number or date, when it is not the page's."),
  format: optional(dateFormat, 'The order of a date, such as DD/MM/YYYY.'),
  next,
  max,
});

export type ValueField = Read<typeof valueField> & {
  at?: Position;
  /** Never written in a spec: the element is one row of the table that has this header. */
  header?: string[][];
};

export interface ListField {
  each: Target;
  fields: Record<string, Field>;
  next?: Target | 'scroll';
  max?: Template;
  optional?: boolean;
  at?: Position;
}

export interface PageField {
  page: 'url' | 'title';
}

/** What `extract` reads under one name. */
export type Field = ValueField | ListField | PageField;

function validateField({ as, attr, pattern, format, all, next, max }: ValueField): string | undefined {
  if ((next !== undefined || max !== undefined) && !all && as !== 'table')
    return '"next" and "max" go with a list: "each", "all: true" or "as: table".';
  if (attr !== undefined && (as === 'table' || as === 'markdown' || as === 'html')) {
    return `An attribute cannot be read as ${as}. Remove "attr" or "as".`;
  }
  if (pattern !== undefined && as === 'table') return '"pattern" cannot be applied to a table.';
  if (format !== undefined && as !== 'date')
    return '"format" goes with "as: date". For a number, write "locale".';
  return undefined;
}

export function nextOf(field?: Field): ListField['next'] {
  return field && 'next' in field ? field.next : undefined;
}

export const field: Shape<Field> = named('field', (self) => {
  const listField = object({
    each: required(target, 'Read one record from each match.'),
    fields: required(
      refine(record(self), (fields) =>
        Object.values(fields).some(nextOf) ? 'A list inside an item cannot have "next".' : undefined,
      ),
      'What to read inside each item. A field that an item lacks is null.',
    ),
    next,
    max,
    optional: optional(flag, 'Give an empty list when nothing is there.'),
  });
  const pageField = object({
    page: required(choice(['url', 'title']), 'Read the address or the title of the current page.'),
  });
  const plain = convert(target, (from): Field => ({ from }));
  const valueKeys = Object.keys(valueField.schema.properties ?? {});
  const mapping = byKey(
    ['each', 'fields'],
    listField,
    byKey(['page'], pageField, byKey(valueKeys, refine(valueField, validateField), plain)),
  );
  const anyField = byKind<Field>({ scalar: plain, list: plain, map: mapping });
  return convert(anyField, (read, node) => ({ ...read, at: node.keyAt ?? node.at }));
});
