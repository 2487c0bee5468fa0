// Short labels for a spec's rows, which lead with what tells the rows apart.
import type { JsonObject } from '../../core/json.js';
import { valueText } from '../wording.js';

const SAMPLE_SIZE = 500;
/** A shared start that is longer than this would push the differences out of sight. */
const MAX_SHARED_START = 20;

/** With a word joiner: alone at the end of a line, it would seem to cut the value's end. */
const ELLIPSIS = '…\u2060';

/** Leaves out the columns and the long starts that all rows share, and puts the most varied column first. */
export function rowLabeller(rows: JsonObject[]): (row: JsonObject) => string {
  const stride = Math.ceil(rows.length / SAMPLE_SIZE);
  const sample = rows.filter((_, index) => index % stride === 0);
  const columns = new Map(
    [...new Set(sample.flatMap(Object.keys))].map((name) => {
      const values = [...new Set(sample.map((row) => valueText(row[name] ?? '')))];
      return [name, { values, start: values.length > 1 ? sharedStart(values) : '' }];
    }),
  );
  const varietyOf = (name: string) => columns.get(name)?.values.length ?? 0;
  return (row) => {
    const cells = Object.entries(row).map(([name, value]) => ({ name, text: valueText(value ?? '') }));
    const telling = cells.filter(
      ({ name, text }) => text && (varietyOf(name) !== 1 || columns.get(name)?.values[0] !== text),
    );
    return (telling.length > 0 ? telling : cells)
      .sort((a, b) => varietyOf(b.name) - varietyOf(a.name))
      .map(({ name, text }) => {
        const start = columns.get(name)?.start;
        return `${name}: ${start && text.startsWith(start) ? `${ELLIPSIS}${text.slice(start.length)}` : text}`;
      })
      .join(', ');
  };
}

/** Stops a little early, so that the difference has some context. */
function sharedStart([first = '', ...others]: string[]): string {
  const characters = [...first];
  let length = 0;
  let shared = 0;
  for (const character of characters) {
    if (!others.every((other) => other.startsWith(character, length))) break;
    length += character.length;
    shared++;
  }
  if (shared <= MAX_SHARED_START) return '';
  const start = characters.slice(0, shared - 4).join('');
  // At the start of a word, if one is near.
  return start.replace(/(?<=[\s/=])[^\s/=]{0,10}$/u, '');
}
