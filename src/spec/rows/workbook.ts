import readSheets from 'read-excel-file/node';
import type { RowFile, Rows } from '../../core/batch.js';
import { messageOf } from '../../core/errors.js';
import { cellText } from '../../core/files/cells.js';
import { code, listed } from '../wording.js';
import { RowsProblem } from './problem.js';
import type { Item } from './read.js';
import { findHeader, recordMaker } from './table.js';
import { refuseLarge } from './text.js';

export async function* workbookItems(source: RowFile, rows: Rows): AsyncGenerator<Item> {
  refuseLarge(source);
  const read = await readSheets(source.file).catch((error) => {
    throw new RowsProblem(
      `${source.path} cannot be read as a workbook (${messageOf(error)}). Save it as .xlsx with no password, or as CSV.`,
    );
  });
  const sheets = read.map(({ sheet: name, data }) => {
    const lines = data.map((cells) => cells.map(cellText));
    return { name, lines, header: findHeader(lines, rows) };
  });
  const sheet = choose(sheets, source);
  if (!sheet?.header) return;
  const place = sheets.length > 1 ? `${source.path} (${sheet.name})` : source.path;
  const recordOf = recordMaker(sheet.header, rows, place);
  for (const cells of sheet.lines.slice(sheet.header.index + 1)) {
    const value = recordOf(cells);
    if (value) yield { place, value };
  }
}

/** The sheet that is named, else the first with the spec's columns. */
function choose<S extends { name: string; header?: { missing: unknown[] } }>(
  sheets: S[],
  { sheet, path }: RowFile,
) {
  if (sheet === undefined)
    return sheets.find(({ header }) => header?.missing.length === 0) ?? sheets.find(({ header }) => header);
  const isNamed = ({ name }: S) => name.trim().toLowerCase() === sheet.trim().toLowerCase();
  const found = sheets.find(isNamed) ?? sheets[Number(sheet) - 1];
  if (found) return found;
  const names = sheets.map(({ name }) => code(name));
  throw new RowsProblem(`${path} has no sheet ${code(sheet)}. It has ${listed(names, 'and')}.`);
}
