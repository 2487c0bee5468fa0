import { expect, test } from 'vitest';
import { matchRows } from '../../src/run/folder/match-rows.js';
import { RowIdentifier } from '../../src/run/folder/task-identity.js';
import { fc } from './support.js';

const specUsing = (...names: string[]) => ({
  path: 't.yaml',
  rows: { columns: names.map((name) => ({ name })), secret: [] },
});

function paired(spec, before, after) {
  const named = (rows) => {
    const namer = new RowIdentifier(spec);
    return rows.map((row) => ({ ...namer.name(row), row, isMarked: true }));
  };
  return matchRows(spec, named(after), named(before)).map((task) => task?.row);
}

test('each row finds its own task, however the sheet is sorted and its notes are edited', () => {
  const note = fc.constantFrom('', 'done', 'ask');
  const line = fc.record({ item: fc.constantFrom('a', 'b'), note, edited: note, place: fc.nat() });
  // With fewer rows than notes, nothing shows which column is the note.
  fc.assert(
    fc.property(fc.array(line, { minLength: 4 }), (lines) => {
      const numbered = lines.map((each, ref) => ({ ...each, ref }));
      const before = numbered.map(({ ref, item, note }) => ({ ref, item, note }));
      const sorted = numbered.toSorted((a, b) => a.place - b.place);
      const after = sorted.map(({ ref, item, edited }) => ({ note: edited, item, ref }));
      expect(paired(specUsing('item'), before, after)).toEqual(after.map(({ ref }) => before[ref]));
    }),
  );
});

test('edited rows that the spec tells apart only by a secret are not guessed at', () => {
  const rows = (...notes: string[]) => notes.map((note, n) => ({ note, password: `secret ${n}` }));
  const spec = specUsing('password');
  expect(paired(spec, rows('a', 'b'), rows('done', 'b'))).toEqual(rows('a', 'b'));
  expect(() => paired(spec, rows('a', 'b'), rows('x', 'y'))).toThrow('secret columns');
});
