import type { Rows } from '../../core/batch.js';
import { UsageError } from '../../core/errors.js';
import { code, listed, nearest, sentences } from '../wording.js';

/** What is wrong with rows as they were saved. `readEntries` adds the place in the spec. */
export class RowsProblem extends Error {}

export function missingColumns(missing: Rows['columns'], found: string[], place: string): UsageError {
  return new UsageError(
    missing.map(({ name, at }) => {
      const near = nearest(name, found);
      const advice = near
        ? `Did you mean ${code(near)}?`
        : found.length > 0 && `It has ${listed(found.map(code), 'and')}.`;
      return { at, message: sentences(`${place} has no column ${code(name)}.`, advice) };
    }),
  );
}
