import { expect, test } from 'vitest';
import { maskMessage } from '../../src/run/secrets/mask-error.js';

test.each(['Tr0ub4dor-3', 'Tr0ub/4dor-3', 'Tr0ub#4dor-3', 'Tr0ub?4dor-3'])(
  'the password %s of a URL is masked',
  (password) => {
    expect(maskMessage(`baseUrl: http://ann:${password}@shop.test/`)).toBe(
      'baseUrl: http://ann:[secret]@shop.test/',
    );
  },
);

test.each([
  'http://shop.test:8080/users/@ann',
  'http://[::1]:8080/users/@ann',
  'http://shop.test:${vars.port}/users/@ann',
  'http://shop.test:*/users/@ann',
  'https://shop.test/?to=mailto:ann@shop.test',
])('%s has no password', (url) => {
  expect(maskMessage(url)).toBe(url);
});
