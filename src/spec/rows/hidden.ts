import type { Rows } from '../../core/batch.js';
import { counted } from '../../core/text.js';

/** The warning for rows that a workbook hides, if it hides any. */
export function hiddenRows(rows: Rows | undefined, count = 0): string | undefined {
  if (count === 0 || rows?.source.kind !== 'file') return undefined;
  return `Left out: ${counted(count, 'hidden row')} of ${rows.source.path}. To run every row, clear its filter or unhide them, and save it.`;
}
