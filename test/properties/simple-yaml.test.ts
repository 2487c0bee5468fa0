import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseAny } from '../../src/spec/yaml/parse.js';
import { parseSimple } from '../../src/spec/yaml/simple.js';
import { SourceText, TreeBuilder } from '../../src/spec/yaml/tree.js';
import { fc, textOf } from './support.js';

/** Whether the text is simple. If it is, its values, positions and faults must be those that the library gives. */
function agrees(text) {
  const source = new SourceText('a.yaml', text);
  const treeOf = (contents) => new TreeBuilder(source, []).build(contents);
  const simple = parseSimple(text);
  if (simple) expect(treeOf(simple)).toEqual(treeOf(parseAny(source)));
  return simple !== undefined;
}

const SIGNS = [
  ...'-?:,[]{}#&*!|>\'"%@`\\. \n\t\r\u00a0\u2028\ufeff',
  ': ',
  '- ',
  ' #',
  '\n  ',
  '---',
  '...',
  '<<',
];
const WORDS = [
  'a',
  'b c',
  '页',
  '😀',
  '007',
  '-1',
  '0x1F',
  '1.50',
  '1e3',
  '.inf',
  'true',
  'null',
  '~',
  'a=b',
];

const { value: values } = fc.letrec((self) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    textOf(WORDS, 1, 2),
    fc.oneof(fc.integer(), fc.boolean()),
    fc.array(self('value'), { maxLength: 3 }),
    fc.dictionary(textOf(WORDS, 1, 1), self('value'), { maxKeys: 3 }),
  ),
}));
const layouts = fc.record({
  indent: fc.integer({ min: 2, max: 4 }),
  indentSeq: fc.boolean(),
  collectionStyle: fc.constantFrom('any', 'any', 'flow'),
  flowCollectionPadding: fc.boolean(),
  singleQuote: fc.boolean(),
  lineWidth: fc.constant(0),
});
const documents = fc.tuple(values, layouts).map(([steps, layout]) => stringify({ steps, a: 1 }, layout));

test('what a YAML writer has written is read as the library reads it', () => {
  fc.assert(fc.property(documents, agrees));
});

test('an edited file is read as the library reads it, or is left to the library', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), textOf(SIGNS, 0, 2)), { minLength: 1, maxLength: 3 });
  const edit = (text, [place, cut, added]) =>
    text.slice(0, place % text.length) + added + text.slice((place % text.length) + cut);
  fc.assert(fc.property(documents, edits, (text, all) => void agrees(all.reduce(edit, text))));
});

test('so is any mix of signs and words', () => {
  const pieces = [...SIGNS, ...WORDS, 'a: ', 'a:\n', '\n- ', '\n b: '];
  fc.assert(fc.property(textOf(pieces), (text) => void agrees(text)));
});

test("most of the project's own specs are simple", () => {
  const texts = globSync('{specs,test/apps}/**/*.yaml').map((file) => readFileSync(file, 'utf8'));
  expect(texts.filter(agrees).length).toBeGreaterThan(texts.length / 2);
});
