type Records = () => Iterable<Map<string, string | number>>;

const ADDRESS = /^https?:\/\/[^\s<>]+$/;

/** A page's text makes no markup, and cannot leave its cell. A cell that is an address is a link to it. */
function cellOf(value: string | number): string {
  const text = String(value);
  if (ADDRESS.test(text)) return `<${text.replace(/[|\\`\p{Cc}]/gu, encodeURIComponent)}>`;
  return text
    .replace(/[\\`*_[\]|~]/g, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/\r\n?|\n/g, '<br>')
    .replace(/\p{Cc}/gu, ' ');
}

const lineOf = (cells: string[]) => `| ${cells.join(' | ')} |\n`;

/** Reads the records twice: first for the columns. */
export function* markdownTable(records: Records): Generator<string> {
  const names = new Set<string>();
  for (const record of records()) for (const name of record.keys()) names.add(name);
  const columns = [...names];
  if (columns.length === 0) return;
  yield lineOf(columns.map(cellOf)) + lineOf(columns.map(() => '---'));
  for (const record of records()) yield lineOf(columns.map((name) => cellOf(record.get(name) ?? '')));
}
