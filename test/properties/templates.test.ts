import { expect, test } from 'vitest';
import { renderAddress, renderCss, renderPattern, renderTarget } from '../../src/core/values/render.js';
import { Scope } from '../../src/core/values/scope.js';
import { asTemplate, parseTemplate } from '../../src/core/values/template.js';
import { Values } from '../../src/lock/values.js';
import { fc, textOf } from './support.js';

const dollars = textOf(['$', '{', '}', '${', '$${', '${row.a}', '$&', 'a', ' ', '\n']);
const hostile = textOf([...'"\'\\/?#&=%+.*()[]{}|^$ -7aZé密', '${row.a}', '😀'], 1).filter((text) =>
  text.trim(),
);
const scopeWith = (row, vars = {}) => Scope.forTask({ id: 't', secrets: {}, today: '2026-03-04', row }, vars);

test('any text can be written as a template that gives it back', () => {
  fc.assert(fc.property(dollars, (text) => scopeWith({ a: 'A' }).text(asTemplate(text)) === text));
});

test('a value is filled in once, through vars, sub-flows and loops too', () => {
  fc.assert(
    fc.property(dollars, (a) => {
      const scope = scopeWith({ a }, { outer: '<${row.a}>' }).withVars({ passed: '${vars.outer}' }, {});
      const round = scope.withItem(scope.fill('${vars.passed}'), null);
      expect(round.text('${item}|${row.a}')).toBe(`<${a}>|${a}`);
    }),
  );
});

test("the lock's template of a page's text holds no row value, and serves another row", () => {
  const around = textOf(['$', '{', '}', '${', ' ', '€', '(']);
  fc.assert(
    fc.property(around, around, (before, after) => {
      const values = (price) => new Values(scopeWith({ price }), [], (text) => text);
      const template = values('1250').template(`${before}1250${after}`);
      expect(parseTemplate(template)).toContainEqual({ name: 'row.price' });
      expect(values('990').fill(template)).toBe(`${before}990${after}`);
    }),
  );
});

test('${today±N} is N calendar days away', () => {
  const day = fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(day, fc.integer({ min: -999, max: 999 }), (date, days) => {
      const scope = Scope.forTask({ id: 't', secrets: {}, today: date.toISOString().slice(0, 10) }, {});
      date.setUTCDate(date.getUTCDate() + days);
      expect(scope.text(`\${today${days < 0 ? '' : '+'}${days}d}`)).toBe(date.toISOString().slice(0, 10));
    }),
  );
});

test('in a pattern, a value matches itself and nothing longer', () => {
  fc.assert(
    fc.property(hostile, fc.constantFrom('', 'u'), (a, flags) => {
      const pattern = new RegExp(renderPattern('^${row.a}$', scopeWith({ a })), flags);
      expect([a, `${a}x`, `x${a}`].map((text) => pattern.test(text))).toEqual([true, false, false]);
    }),
  );
});

test('in a selector, a value is one name or string', () => {
  fc.assert(
    fc.property(hostile, (a) => {
      const [, name] = /^#((?![\d-])(?:\\[\da-f]+ |[\w-]|[^\0-\x7f])+)$/.exec(
        renderCss('#${row.a}', scopeWith({ a })),
      );
      expect(name.replace(/\\([\da-f]+) /g, (_, hex) => String.fromCodePoint(Number(`0x${hex}`)))).toBe(a);
    }),
  );
});

test('in an XPath, a value is one string', () => {
  const reference = fc.constantFrom('${row.a}', '${row["a"]}');
  fc.assert(
    fc.property(hostile, reference, fc.constantFrom('"', "'"), (a, written, quote) => {
      const target = [{ by: 'xpath', value: `//a[.=${quote}${written}${quote}]` }];
      const [{ value }] = renderTarget(target, scopeWith({ a }));
      const [, strings] = /^\/\/a\[\.=(?:concat\()?((?:"[^"]*"|'"'|, )+)\)?\]$/.exec(value);
      const parts = strings.match(/"[^"]*"|'"'/g).map((part) => part.slice(1, -1));
      expect(parts.join('')).toBe(a);
    }),
  );
});

test('in a query, a value is one parameter', () => {
  fc.assert(
    fc.property(hostile, (a) => {
      const url = new URL(renderAddress('http://site.test/find?q=${row.a}&page=2', scopeWith({ a })));
      expect([...url.searchParams]).toEqual([
        ['q', a],
        ['page', '2'],
      ]);
    }),
  );
});

test('in a path, a row value starts no query and no fragment', () => {
  const start = fc.constantFrom('/items/', '/items/sku-', 'items/sku-', 'http://site.test/items/sku-');
  fc.assert(
    fc.property(hostile, start, (a, before) => {
      const url = new URL(renderAddress(`${before}\${row.a}/edit`, scopeWith({ a })), 'http://site.test');
      expect([url.search, url.hash, url.pathname.slice(-5)]).toEqual(['', '', '/edit']);
    }),
  );
});
