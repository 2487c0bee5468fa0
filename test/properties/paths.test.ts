import { basename, extname } from 'node:path';
import { expect, test } from 'vitest';
import { safeFileName } from '../../src/core/files/file-name.js';
import { lookUp } from '../../src/core/values/path.js';
import { specStem, UniqueNames } from '../../src/report/names.js';
import { fc, textOf } from './support.js';

const key = textOf([...'ab0 .[]*-密', 'length', '__proto__'], 1, 3);
const { data } = fc.letrec((tie) => ({
  data: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  value: fc.oneof({ maxDepth: 3 }, fc.integer(), fc.array(tie('value'), { maxLength: 3 }), tie('data')),
}));

/** Every place in a value, with a path to it as a spec would write it. */
function places(value, path = '') {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, item]) => {
    const inner = path + (Array.isArray(value) ? `[${name}]` : `["${name}"]`);
    return [{ path: inner, value: item }, ...places(item, inner)];
  });
}

test('every value can be named, and the path that a message shows leads to it too', () => {
  fc.assert(
    fc.property(data, (root) => {
      for (const { path, value } of places(root)) {
        const [found, ...others] = lookUp(root, path);
        expect([found.value, others]).toEqual([value, []]);
        expect(lookUp(root, found.path)).toEqual([found]);
      }
    }),
  );
});

test('[*] gives one finding for each item, and a missing one for no items', () => {
  const items = fc.array(fc.record({ price: fc.integer() }, { requiredKeys: [] }));
  fc.assert(
    fc.property(items, (list) => {
      const values = lookUp({ list }, 'list[*].price').map(({ value }) => value);
      expect(values).toEqual(list.length > 0 ? list.map(({ price }) => price) : [undefined]);
    }),
  );
});

test('a path finds nothing that is not data', () => {
  const inherited = fc.constantFrom('constructor', 'toString', 'length', '__proto__', 'at');
  const value = fc.oneof(fc.string(), fc.array(fc.integer()), fc.constant({}));
  fc.assert(fc.property(value, inherited, (a, name) => lookUp({ a }, `a.${name}`)[0].value === undefined));
});

const fileName = textOf([
  ...'./\\:*?"<>| \0\na密𠮷',
  '..',
  'CON',
  'nul',
  'com1',
  '.pdf',
  'x'.repeat(49),
  '𠮷'.repeat(49),
]);

test("a download's name is one that every system can write, and keeps its ending", () => {
  fc.assert(
    fc.property(fileName, fc.constantFrom('', 'a.csv'), (name, ending) => {
      const safe = safeFileName(name + ending);
      expect(basename(safe)).toBe(safe);
      expect(safe).not.toMatch(/^$|^\.|[. ]$|[\\:*?"<>|\p{Cc}\p{Cs}]|^(con|nul|com\d) *(\.|$)/iu);
      expect(Buffer.byteLength(safe)).toBeLessThanOrEqual(240);
      if (ending) expect(extname(safe)).toBe('.csv');
    }),
  );
});

test("specs' data files stay in their folder, and never share a name", () => {
  const path = textOf(['a', 'A', '/', '../', '_up/', '.', ':', '_', ' (2)'], 1, 4);
  fc.assert(
    fc.property(fc.array(path), (paths) => {
      const names = new UniqueNames();
      const stems = paths.map((each) => names.claim(specStem(`${each}x.yaml`)));
      expect(stems.flatMap((stem) => stem.split('/')).filter((part) => /^\.{0,2}$/.test(part))).toEqual([]);
      expect(new Set(stems.map((stem) => stem.toLowerCase())).size).toBe(paths.length);
    }),
  );
});
