import { expect, test } from 'vitest';
import { Redactor } from '../../src/core/secrets/redactor.js';
import { SecretSet } from '../../src/core/secrets/secret-set.js';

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

test.each([
  ['cut by three dots', 'key: correct-hor... and ...se-battery', 'key: [secret]... and ...[secret]'],
  ['cut at both ends', 'in …rect-horse-b… here', 'in …[secret]… here'],
  ['cut inside an escape', 'correct%2Dhorse%2…', '[secret]%2…'],
  ['split by tags', '<p>correct-<b class="x">hor</b><wbr>se-battery</p>', '<p>[secret]</p>'],
  ['split by escaped tags', '"cor\\u003cb\\u003erect-horse-battery"', '"[secret]"'],
  ['split by Markdown', 'a cor**rect-**[horse](/help)-battery b', 'a [secret] b'],
  ['split by what cannot be seen', 'cor\u200brect-hor\u00adse-battery', '[secret]'],
  ['wrapped', 'correct-ho\n  rse-battery', '[secret]'],
])('a secret is masked when %s', (_, text, masked) => {
  expect(redacting('correct-horse-battery').data(text)).toBe(masked);
});

test('the part of a secret that a path pattern keeps is masked', () => {
  const redactor = redacting('wJalrXUtn/K7MDENGbPxRfiCY12/EXAMPLE');
  expect(redactor.text('[GET /keys/wJalrXUtn/*/EXAMPLE]')).toBe('[GET /keys/[secret]/*/[secret]]');
});

test('words that only resemble a secret are left alone', () => {
  const text = 'Test User, hello, Summer 2024, Read more… 2024';
  expect(redacting('test-user', 'hello*', 'Summer2024').text(text)).toBe(text);
});

function inRunOf(secrets: string[]) {
  const set = new SecretSet();
  for (const secret of secrets) set.add(secret);
  return new Redactor({ sets: [set], learn() {} });
}

test("another task's everyday word is masked in messages only", () => {
  const redactor = inRunOf(['admin', 'k3y-9f2']);
  expect(redactor.message('Admin has k3y-9f2')).toBe('[secret] has [secret]');
  expect(redactor.text('Admin has k3y-9f2')).toBe('Admin has [secret]');
});

test('of 100,000 secrets that are much alike each is found, and their likeness garbles nothing', () => {
  const secrets = Array.from({ length: 100_000 }, (_, row) => `pass-for-row-${row}-x`);
  const redactor = inRunOf(secrets);
  const some = secrets.filter((_, row) => row % 97 === 0);
  expect(redactor.data(some.join(', '))).toBe(some.map(() => '[secret]').join(', '));
  const page = 'A pass for row 7, pass-for-row-100000-x, a compass… '.repeat(200);
  expect(redactor.data(page)).toBe(page);
});

test('thousands of PINs do not make a secret of every number', () => {
  const redactor = inRunOf(Array.from({ length: 9000 }, (_, row) => String(1000 + row)));
  redactor.add('4711');
  expect(redactor.message('In 2027, 4711')).toBe('In 2027, [secret]');
});
