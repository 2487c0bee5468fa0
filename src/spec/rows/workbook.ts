import { readFile } from 'node:fs/promises';
import { columnKey, type RowFile, type Rows } from '../../core/batch.js';
import { messageOf } from '../../core/errors.js';
import { readWorkbook, type Sheet } from '../../core/files/workbook.js';
import { code, listed } from '../wording.js';
import type { Item } from './table.js';
import { filled, findHeader, HEAD_LINES, type Header, RowsError, recordMaker, recordUnder } from './table.js';
import { refuseLarge } from './text.js';

export async function* workbookItems(source: RowFile, rows: Rows): AsyncGenerator<Item> {
  refuseLarge(source);
  const read = await readWorkbook(await readFile(source.file)).catch((error) => {
    throw new RowsError(
      `${source.path} cannot be read as a workbook (${messageOf(error)}). Save it as .xlsx with no password, or as CSV.`,
    );
  });
  const sheets = read.map((sheet) => {
    const head = sheet.lines.slice(0, HEAD_LINES).map(({ shown }) => shown);
    return { ...sheet, header: findHeader(head, rows) };
  });
  const { name, lines = [], header } = choose(sheets, source) ?? {};
  if (!header) return;
  const place = sheets.length > 1 ? `${source.path} (${name})` : source.path;
  const recordOf = recordMaker(header, rows, place);
  const isUsed = header.cells.map((cell) =>
    rows.columns.some(({ name }) => columnKey(name) === columnKey(cell)),
  );
  for (const [index, { shown, stored, errors, isHidden }] of lines.entries()) {
    if (index <= header.index) continue;
    const line = `Row ${index + 1} of ${place}`;
    const broken = isHidden ? -1 : errors.findIndex((error, column) => error && isUsed[column]);
    if (broken >= 0) {
      throw new RowsError(
        `${line} has the error ${errors[broken]} in the column ${code(header.cells[broken] ?? '')}. Mend its formula, or clear the cell.`,
      );
    }
    // What is wrong with a hidden line stops nothing.
    const value = isHidden ? filled(shown).length > 0 && recordUnder(header, shown) : recordOf(shown, line);
    if (value) yield { place, value, stored: recordUnder(header, stored), isHidden };
  }
}

type Headed = Sheet & { header?: Header };

/** The sheet that is named, else the first that shows and has the spec's columns. */
function choose(sheets: Headed[], { sheet, path }: RowFile): Headed | undefined {
  if (sheet === undefined) {
    const shown = sheets.filter(({ isHidden }) => !isHidden);
    return shown.find(({ header }) => header?.missing.length === 0) ?? shown.find(({ header }) => header);
  }
  const isNamed = ({ name }: Sheet) => name.trim().toLowerCase() === sheet.trim().toLowerCase();
  const found = sheets.find(isNamed) ?? sheets[Number(sheet) - 1];
  if (found) return found;
  const names = sheets.map(({ name }) => code(name));
  throw new RowsError(`${path} has no sheet ${code(sheet)}. It has ${listed(names, 'and')}.`);
}
