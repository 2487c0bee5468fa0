// The steps for what a person has pointed at.
import type { JsonObject } from '../core/json.js';
import type { PickedField } from '../core/recording.js';
import type { Step } from './recording.js';
import { written } from './spec-text.js';

/** A name that `${data.NAME}` and `field` can use, and that no other has. */
export function dataName(words: string, taken: string[]): string {
  const stem =
    words
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{N}]*/gu)
      ?.join('_') ?? 'value';
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}

/** `max` is set for a list that has further pages. */
export function extraction(
  { from, items }: PickedField,
  name: string,
  max?: number,
): Pick<Step, 'verb' | 'check' | 'accept' | 'doubt'> {
  if (!items)
    return {
      verb: 'extract',
      check: { [name]: { from: written(from) } },
      accept: { field: name, minLength: 1 },
    };
  const fields: JsonObject = {};
  for (const [words, { from: inner, attr }] of Object.entries(items === 'table' ? {} : items))
    fields[dataName(words, Object.keys(fields))] =
      inner || attr ? { ...(inner && { from: written(inner) }), ...(attr && { attr }) } : { as: 'text' };
  const list: JsonObject =
    items === 'table' ? { from: written(from), as: 'table' } : { each: written(from), fields };
  return {
    verb: 'extract',
    check: { [name]: max ? { ...list, max } : list },
    accept: {
      field: name,
      minCount: 1,
      ...(items !== 'table' && { required: Object.keys(fields).slice(0, 1) }),
    },
    doubt: max ? 'The list has more pages. To read them all, replace "max" with "next".' : undefined,
  };
}
