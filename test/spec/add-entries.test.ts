import { expect, test } from 'vitest';
import { addEntries } from '../../src/spec/add-entries.js';

const NEW = '{ role: button, name: Go }';
const add = (text: string) =>
  addEntries(text, 'click', { file: '', line: 2, column: 5, source: '' }, [{ role: 'button', name: 'Go' }]);

test.each([
  ['click: "#go"   # old', `click: [${NEW}, "#go"]   # old`],
  ['click: Yes, ${row.name}', `click: [${NEW}, "Yes, \${row.name}"]`],
  ['click: 007', `click: [${NEW}, 007]`],
  ['{ name: Go, click: { css: a } }', `{ name: Go, click: [${NEW}, { css: a }] }`],
  ['click: [ A, B ]', `click: [ ${NEW}, A, B ]`],
  ['click:\n      - A # first\n      - B', `click:\n      - ${NEW}\n      - A # first\n      - B`],
  [
    'click:\n      css: a # link\n      has: Go\n    double: true',
    `click:\n      - ${NEW}\n      - css: a # link\n        has: Go\n    double: true`,
  ],
  [
    'click: >-\n      the big\n      button\n    double: true',
    `click: [${NEW}, "the big button"]\n    double: true`,
  ],
])('%j', (before, after) => {
  for (const lineEnd of ['\n', '\r\n']) {
    const file = (step: string) => `steps: # all\n  - ${step}\n\n  - click: Next\n`.replaceAll('\n', lineEnd);
    expect(add(file(before))).toBe(file(after));
  }
});

test('leaves a target that other steps share', () => {
  expect(add('steps:\n  - click: &go "#go"\n  - hover: *go\n')).toBeUndefined();
});
