import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanAddress, pageKey } from '../../src/run/crawl/addresses.js';
import { Bounds } from '../../src/run/crawl/bounds.js';
import { Seal } from '../../src/run/crawl/seal.js';
import { readSitemap } from '../../src/run/crawl/sitemap-file.js';
import { sitemap } from './site.js';

const keyOf = (url: string) => pageKey(cleanAddress(url) as string);
const word = fc.stringMatching(/^[a-zA-Z\d]{1,6}$/);
const holds = (property) => fc.assert(property, { seed: 1 });

test('spellings of one address have one key', () => {
  const escaped = (text: string) => text.replace(/./g, (each) => `%${each.charCodeAt(0).toString(16)}`);
  holds(
    fc.property(word, word, word, (path, a, b) => {
      const other = `HTTP://Site.Test:80/x/../${escaped(path)}?b=${b}&utm_source=x&a=${escaped(a)}#${a}`;
      expect(keyOf(other)).toBe(keyOf(`http://site.test/${path}?a=${a}&b=${b}`));
    }),
  );
});

test('addresses that a site may tell apart keep their own keys', () => {
  const paths = [
    '/a',
    '/A',
    '/a/',
    '/a/index.html',
    '/a/b',
    '/a%2Fb',
    '/a?x=1&x=2',
    '/a?x=2&x=1',
    '/a?x=1%26x=2',
  ];
  const all = [...paths, '/a#/one', '/a#/two', '/a#!one', '/a?ref=1', ':8080/a'];
  expect(new Set(all.map((path) => keyOf(`http://site.test${path}`))).size).toBe(all.length);
});

test('only a host that `match` names is added to a crawl', () => {
  const bounds = new Bounds('https://docs.test/', ['*.html', 'https://*.wiki.test/*']);
  const urls = [
    'docs.test/a.html',
    'en.wiki.test/a',
    'else.test/a.html',
    'else.test/en.wiki.test/a',
    'docs.test/a',
  ];
  expect(urls.map((url) => bounds.has(`https://${url}`))).toEqual([true, true, false, false, false]);
});

test('an empty file is no sitemap', () => {
  expect(() => readSitemap(Buffer.from('\n'), 'map')).toThrow('The sitemap map is empty.');
});

test('a sealed address has no secret, and opens as it was', () => {
  holds(
    fc.property(fc.stringMatching(/^[A-Z]{4}[ &+]?[A-Z]{2}$/), word, (secret, path) => {
      const seal = new Seal(
        { spec: { secrets: ['KEY'], vars: {}, browser: {}, steps: [], cleanup: [] } } as never,
        { env: { KEY: secret } },
      );
      const url = `http://site.test/${path}?key=${encodeURIComponent(secret)}`;
      expect(seal.close(url)).not.toContain(secret.slice(0, 4));
      expect(seal.open(seal.close(url))).toBe(url);
      expect(seal.open(seal.close('http://site.test/$secret0$'))).not.toContain(secret);
    }),
  );
});

test('a sitemap is read whole or refused, wherever it is cut', () => {
  holds(
    fc.property(fc.array(word, { minLength: 1 }), fc.nat(), (paths, cut) => {
      const urls = paths.map((path) => `http://site.test/${path}`);
      const text = sitemap(urls).replace(
        '</url>',
        '<image:image><image:loc>x</image:loc></image:image></url>',
      );
      expect(readSitemap(Buffer.from(text), 'map').entries).toEqual(urls);
      expect(() => readSitemap(Buffer.from(text.slice(0, cut % text.length)), 'map')).toThrow();
    }),
  );
});
