// Most exports keep to RFC 4180. Cutting such a text into slices takes a fifth of csv-parse's time, which copies each byte.

/**
 * The cells of each line, as csv-parse gives them with `CSV_OPTIONS` and `skip_empty_lines`. Undefined if a quote is
 * anywhere but around a whole cell, or doubled inside such a one. `delimiter` is one of `DELIMITERS`.
 */
export function splitRegularCsv(text: string, delimiter: string): string[][] | undefined {
  const bareCell = new RegExp(`[^"\r\n${delimiter}]*`, 'y');
  const lines: string[][] = [];
  let cells: string[] = [];
  for (let start = 0, end = 0; start <= text.length; start = end + 1) {
    const isQuoted = text[start] === '"';
    if (isQuoted) {
      end = endOfQuoted(text, start);
      if (end === 0) return undefined;
      const inner = text.slice(start + 1, end - 1);
      cells.push(inner.includes('"') ? inner.replaceAll('""', '"') : inner);
    } else {
      bareCell.lastIndex = start;
      bareCell.test(text);
      end = bareCell.lastIndex;
      cells.push(text.slice(start, end).trim());
    }
    const next = text[end] ?? '\n';
    if (next === delimiter) continue;
    if (next !== '\n' && next !== '\r') return undefined;
    // This also drops the empty line in the middle of `\r\n`. A copy has no spare room, which a grown array has.
    if (isQuoted || cells.length > 1 || cells[0] !== '') lines.push(cells.slice());
    cells = [];
  }
  return lines;
}

/** The index after the closing quote, or 0 if there is none. */
function endOfQuoted(text: string, start: number): number {
  let end = start;
  do end = text.indexOf('"', end + 1) + 1;
  while (end > 0 && text[end] === '"');
  return end;
}
