import { expect, test } from 'vitest';
import { Redactor } from '../../src/core/redact.js';

function redacting(...secrets) {
  const redactor = new Redactor();
  for (const secret of secrets) redactor.add(secret);
  return redactor;
}

const SECRET = `p@ss "wö*rd" <&>\\'密`;

test.each([
  ['plain', SECRET],
  ['in an address', encodeURIComponent(SECRET)],
  ['in an address, twice', encodeURIComponent(encodeURIComponent(SECRET))],
  ['in a form', new URLSearchParams({ '': SECRET }).toString().slice(1)],
  ['in JSON', JSON.stringify(SECRET).slice(1, -1)],
  ['in JSON in JSON', JSON.stringify(JSON.stringify(SECRET).slice(1, -1)).slice(1, -1)],
  ['in HTML', SECRET.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)],
  ['in capitals', SECRET.toUpperCase()],
  ['in base64', Buffer.from(SECRET).toString('base64').replace(/=+$/, '')],
])('a secret is masked %s', (_, spelling) => {
  expect(redacting(SECRET).text(`a ${spelling} b`)).toBe('a [secret] b');
});

test('what a cut leaves of a secret is masked', () => {
  expect(redacting('correct-horse-battery').text('key: correct-hor… and …se-battery')).toBe(
    'key: [secret]… and …[secret]',
  );
});

test('an everyday word is masked in messages as a whole word, and left alone in data', () => {
  const redactor = redacting('admin', 'k3y-9f2');
  expect(redactor.text('admin, the administrator')).toBe('[secret], the administrator');
  expect(redactor.data('admin has k3y-9f2')).toBe('admin has [secret]');
});

test('masking twice changes nothing', () => {
  const redactor = redacting('secret');
  expect(redactor.text(redactor.text('a secret'))).toBe('a [secret]');
});

test('a long secret is masked quickly in a large page', () => {
  const key = Array.from({ length: 60 }, (_, line) => `${line}`.padEnd(64, 'Ab+/')).join('\n');
  expect(redacting(key).text(`${'lorem \\\\ ipsum '.repeat(50_000)}${key}`)).toMatch(/ipsum \[secret\]$/);
});

test('a secret with many backslashes is looked for quickly among others', () => {
  const secret = `a${'\\'.repeat(12)}b7`;
  const decoy = `a${'\\'.repeat(40)}`;
  expect(redacting(secret).text(`${decoy} ${JSON.stringify(secret)}`)).toBe(`${decoy} "[secret]"`);
});

test('a long secret that is mostly signs is masked', () => {
  const secret = JSON.stringify(Array.from({ length: 900 }, (_, index) => ['/?', index]));
  expect(redacting(secret).text(`a ${secret} b`)).toBe('a [secret] b');
});
